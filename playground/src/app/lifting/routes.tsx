import { NavLink, Outlet, Route, Routes } from "react-router";

import { RequireViewer } from "../session/RequireViewer.tsx";
import { NotFound } from "../ui/Page.tsx";
import { BarPathPage } from "./barPaths/BarPathPage.tsx";
import { BarPathsPage } from "./barPaths/BarPathsPage.tsx";
import { BoardPage } from "./board/BoardPage.tsx";
import { CalculatorsPage } from "./calculators/CalculatorsPage.tsx";
import { MemberLiftsPage } from "./lifts/MemberLiftsPage.tsx";
import { MyLiftsPage } from "./lifts/MyLiftsPage.tsx";
import { t } from "./strings.ts";

import "./lifting.css";

export function LiftingRoutes() {
  return (
    <Routes>
      <Route element={<LiftingLayout />}>
        <Route index element={<BoardPage />} />
        <Route path="members/:username" element={<MemberLiftsPage />} />
        <Route path="calculators" element={<CalculatorsPage />} />
        <Route element={<RequireViewer />}>
          <Route path="lifts" element={<MyLiftsPage />} />
          <Route path="bar-paths" element={<BarPathsPage />} />
          <Route path="bar-paths/:id" element={<BarPathPage />} />
        </Route>
      </Route>
      <Route path="*" element={<NotFound />} />
    </Routes>
  );
}

function LiftingLayout() {
  return (
    <div className="page medium lifting">
      <nav className="tabs" aria-label={t.pages}>
        <NavLink to="/lifting" end>
          {t.sections.board}
        </NavLink>
        <NavLink to="/lifting/lifts">{t.sections.lifts}</NavLink>
        <NavLink to="/lifting/calculators">{t.sections.calculators}</NavLink>
        <NavLink to="/lifting/bar-paths">{t.sections.barPaths}</NavLink>
      </nav>
      <Outlet />
    </div>
  );
}
