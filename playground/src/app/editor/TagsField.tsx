import { skipToken, useQuery } from "@apollo/client/react";
import { useCombobox } from "downshift";
import { X } from "lucide-react";
import type { KeyboardEvent } from "react";

import { formatNumber } from "../i18n/format.ts";
import { Labelled, type ControlProps } from "../ui/Form.tsx";
import { useDebounced } from "../ui/useDebounced.ts";
import { TagSuggestionsDocument } from "./editor.generated.ts";
import { t } from "./strings.ts";
import { isComposing } from "./typing.ts";

const MAX_TAGS = 5;
const SEPARATOR = /[,，、;；]/;

interface TagFields {
  tags: string[];
  /**
   * What is typed but not yet entered, which counts as a tag. Entering it when the field loses the
   * focus could wrap the field, and move a button from under the finger that is tapping it.
   */
  newTag: string;
}

interface Props {
  value: TagFields;
  onChange: (changes: Partial<TagFields>) => void;
}

/** As the server will store it. */
const normalize = (text: string) => text.trim().toLowerCase().replace(/\s+/g, "-");

const withTags = (tags: string[], names: string[]) => [
  ...new Set([...tags, ...names.map(normalize).filter(Boolean)]),
];

export const chosenTags = ({ tags, newTag }: TagFields) => withTags(tags, [newTag]);

export function TagsField(props: Props) {
  const excess = chosenTags(props.value).length - MAX_TAGS;
  const hint = (
    <span role="status" className={excess > 0 ? "field-problem" : undefined}>
      {excess > 0 ? t.tooManyTags(MAX_TAGS, excess) : t.tagsHint(MAX_TAGS)}
    </span>
  );
  return (
    <Labelled name="tags" label={t.tags} hint={hint}>
      {(control) => <TagsInput {...props} control={control} />}
    </Labelled>
  );
}

function TagsInput({ value, onChange, control }: Props & { control: ControlProps }) {
  const { tags, newTag: text } = value;
  const prefix = useDebounced(normalize(text), 120);
  const { data, previousData } = useQuery(
    TagSuggestionsDocument,
    prefix ? { variables: { prefix } } : skipToken,
  );
  const items = ((data ?? previousData)?.tagsByPrefix ?? []).filter(
    ({ name }) => text && name.startsWith(normalize(text)) && !tags.includes(name),
  );

  const add = (names: string[], newTag = "") => onChange({ tags: withTags(tags, names), newTag });

  const { isOpen, highlightedIndex, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items,
    inputId: control.id,
    labelId: `${control.id}-label`,
    inputValue: text,
    selectedItem: null as (typeof items)[number] | null,
    itemToString: (tag) => tag?.name ?? "",
  });
  // Not in onSelectedItemChange, which runs a render later, when the next key may have been typed.
  const addChoice = () => add([(isOpen ? items[highlightedIndex]?.name : undefined) ?? text]);

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Backspace" && !text) onChange({ tags: tags.slice(0, -1) });
    if (event.key === "Tab") addChoice();
    if (event.key === "Enter") {
      event.preventDefault();
      addChoice();
    }
  }

  return (
    <div className="tags-input">
      {tags.map((name) => (
        <button
          key={name}
          type="button"
          className="tag"
          aria-label={t.removeTag(name)}
          onClick={() => {
            onChange({ tags: tags.filter((other) => other !== name) });
            document.getElementById(control.id)?.focus();
          }}
        >
          {name} <X />
        </button>
      ))}
      <input
        {...getInputProps({
          ...control,
          autoCapitalize: "none",
          onKeyDown,
          onChange({ currentTarget }) {
            const names = currentTarget.value.split(SEPARATOR);
            add(names.slice(0, -1), names.at(-1));
          },
        })}
      />
      <ul {...getMenuProps()} className="suggestions" hidden={!isOpen || items.length === 0}>
        {items.map((item, index) => (
          <li
            key={item.id}
            {...getItemProps({
              item,
              index,
              "aria-selected": index === highlightedIndex,
              onClick: () => add([item.name]),
            })}
          >
            {item.name} <span className="muted">× {formatNumber(item.questionCount)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
