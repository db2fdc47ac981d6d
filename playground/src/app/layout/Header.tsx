import { useMutation, useSubscription } from "@apollo/client/react";
import {
  Bell,
  Bookmark,
  LogOut,
  Mail,
  Search,
  Settings,
  Shield,
  UserRound,
  type LucideIcon,
} from "lucide-react";
import { Form, Link, NavLink, useMatch, useSearchParams } from "react-router";

import { accepted } from "../api/errors.ts";
import { isLiftingOn } from "../lifting/isOn.ts";
import { paths } from "../paths.ts";
import { SignOutDocument } from "../session/session.generated.ts";
import { endSession, hasRole, useSession, type Viewer } from "../session/session.ts";
import { useReturnPath } from "../session/useSignIn.ts";
import { ActionButton } from "../ui/ActionButton.tsx";
import { Menu } from "../ui/Menu.tsx";
import { Avatar } from "../ui/UserLink.tsx";
import { UnreadCountsDocument } from "./header.generated.ts";
import logo from "./logo.svg";
import { t } from "./strings.ts";

export function Header() {
  const { viewer, siteSettings } = useSession();
  return (
    <header className="site-header">
      <a className="skip-link button primary" href="#main">
        {t.skip}
      </a>
      <Link className="brand" to="/">
        <img src={logo} alt="" width={30} height={30} />
        <span>{siteSettings.name}</span>
      </Link>
      <nav className="site-nav" aria-label={t.sections}>
        <NavLink to="/" end>
          {t.questions}
        </NavLink>
        <NavLink to="/tags">{t.tags}</NavLink>
        <NavLink to="/leaderboard">{t.leaderboard}</NavLink>
        {isLiftingOn && <NavLink to="/lifting">{t.lifting}</NavLink>}
      </nav>
      <SearchBox />
      <div className="site-tools">{viewer ? <MemberTools viewer={viewer} /> : <SignInLinks />}</div>
    </header>
  );
}

function SearchBox() {
  const [search] = useSearchParams();
  const query = (useMatch("/search") && search.get("q")) ?? "";
  return (
    <Form className="site-search" role="search" action="/search">
      <Search />
      <input
        key={query}
        type="search"
        name="q"
        aria-label={t.search}
        placeholder={t.search}
        defaultValue={query}
        maxLength={256}
        required
      />
    </Form>
  );
}

function SignInLinks() {
  const returnPath = useReturnPath();
  return (
    <>
      <Link className="button quiet" to={paths.signIn(returnPath)}>
        {t.signIn}
      </Link>
      <Link className="button primary" to={paths.signUp(returnPath)}>
        {t.signUp}
      </Link>
    </>
  );
}

function MemberTools({ viewer }: { viewer: Viewer }) {
  // The events have the viewer's id, so the cache passes the counts on.
  useSubscription(UnreadCountsDocument, { ignoreResults: true });
  const [signOut] = useMutation(SignOutDocument);
  const profile = paths.user(viewer.user.username);

  const leave = () => endSession(viewer, async () => accepted((await signOut()).data?.logout));

  return (
    <>
      <InboxLink to="/messages" icon={Mail} name={t.messages} unread={viewer.unreadMessageCount} />
      <InboxLink
        to="/notifications"
        icon={Bell}
        name={t.notifications}
        unread={viewer.unreadNotificationCount}
      />
      <Menu label={t.yourMenu} icon={<Avatar user={viewer.user} size={30} />}>
        <p className="menu-heading">{viewer.user.displayName}</p>
        <Link to={profile}>
          <UserRound /> {t.profile}
        </Link>
        <Link to={`${profile}?tab=bookmarks`}>
          <Bookmark /> {t.bookmarks}
        </Link>
        <Link to="/settings">
          <Settings /> {t.settings}
        </Link>
        {hasRole(viewer, "MODERATOR") && (
          <Link to="/staff">
            <Shield /> {t.staff}
          </Link>
        )}
        <ActionButton className="" action={leave}>
          <LogOut /> {t.signOut}
        </ActionButton>
      </Menu>
    </>
  );
}

function InboxLink(props: { to: string; icon: LucideIcon; name: string; unread: number }) {
  const { to, icon: Icon, name, unread } = props;
  return (
    <NavLink className="icon-button" to={to} aria-label={unread ? t.unread(name, unread) : name}>
      <Icon />
      {unread > 0 && <span className="count">{unread > 99 ? "99+" : unread}</span>}
    </NavLink>
  );
}
