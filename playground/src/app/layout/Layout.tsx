import { Suspense, useEffect, useRef } from "react";
import { Outlet, ScrollRestoration, useLocation } from "react-router";

import { SessionProvider } from "../session/SessionProvider.tsx";
import { Loading } from "../ui/QueryState.tsx";
import { Toasts } from "../ui/Toasts.tsx";
import { Banners } from "./Banners.tsx";
import { Footer } from "./Footer.tsx";
import { Header } from "./Header.tsx";
import { KeptScrollPosition } from "./KeptScrollPosition.tsx";

import "./layout.css";

export function Layout() {
  return (
    <SessionProvider>
      <Header />
      <Main />
      <Footer />
      <Toasts />
      <ScrollRestoration />
      <KeptScrollPosition />
    </SessionProvider>
  );
}

function Main() {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  const shownPath = useRef(pathname);

  // As after a real page load, the keyboard and screen readers go on from the new page's start.
  useEffect(() => {
    if (shownPath.current === pathname) return;
    shownPath.current = pathname;
    const hasFocus = main.current?.contains(document.activeElement);
    if (!hasFocus) main.current?.focus({ preventScroll: true });
  }, [pathname]);

  return (
    <main id="main" ref={main} tabIndex={-1}>
      <Banners />
      <Suspense fallback={<Loading />}>
        <Outlet />
      </Suspense>
    </main>
  );
}
