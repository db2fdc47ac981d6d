import { useRef, type PointerEvent } from "react";

import type { PlateBoxInput } from "../../api/schema.generated.ts";
import type { StillFragment } from "./barPaths.generated.ts";
import { t } from "./strings.ts";

interface Props {
  frame: StillFragment;
  box: PlateBoxInput;
  onDraw: (box: PlateBoxInput) => void;
}

const within = (value: number, most: number) => Math.round(Math.min(Math.max(value, 0), most));

/** The first frame, to draw a box on. Its units are the frame's pixels, at whatever size it shows. */
export function PlateCanvas({ frame, box, onDraw }: Props) {
  const corner = useRef<{ x: number; y: number }>(null);

  function pointOf({ clientX, clientY, currentTarget }: PointerEvent<SVGSVGElement>) {
    const toFrame = currentTarget.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toFrame);
    return { x: within(x, frame.width), y: within(y, frame.height) };
  }

  function start(event: PointerEvent<SVGSVGElement>) {
    if (!event.isPrimary || event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    corner.current = pointOf(event);
  }

  function stretch(event: PointerEvent<SVGSVGElement>) {
    if (!corner.current || !event.isPrimary) return;
    const [from, to] = [corner.current, pointOf(event)];
    onDraw({
      x: Math.min(from.x, to.x),
      y: Math.min(from.y, to.y),
      width: Math.abs(from.x - to.x),
      height: Math.abs(from.y - to.y),
    });
  }

  const outline = `M${box.x} ${box.y}h${box.width}v${box.height}h${-box.width}z`;
  return (
    <svg
      className="still plate-canvas"
      viewBox={`0 0 ${frame.width} ${frame.height}`}
      role="img"
      aria-label={t.firstFrame}
      onPointerDown={start}
      onPointerMove={stretch}
      onLostPointerCapture={() => (corner.current = null)}
    >
      <image href={frame.url} width={frame.width} height={frame.height} />
      <path className="shade" d={`M0 0H${frame.width}V${frame.height}H0z${outline}`} />
      <path className="outline" d={outline} />
    </svg>
  );
}
