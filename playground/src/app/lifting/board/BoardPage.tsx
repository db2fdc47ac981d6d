import { Dumbbell } from "lucide-react";
import { Link } from "react-router";

import { useListQuery } from "../../api/useListQuery.ts";
import { formatNumber } from "../../i18n/format.ts";
import { Page } from "../../ui/Page.tsx";
import { PagedList } from "../../ui/PagedList.tsx";
import { Empty } from "../../ui/QueryState.tsx";
import { Tabs, useChoice } from "../../ui/Tabs.tsx";
import { t as lifting } from "../strings.ts";
import { formatWeight, useUnit } from "../units.ts";
import { UnitSwitch } from "../UnitSwitch.tsx";
import { StrengthBoardDocument } from "./board.generated.ts";
import { Standings } from "./Standings.tsx";
import { t } from "./strings.ts";

const MEASURES = ["TOTAL", "WILKS", "SQUAT", "BENCH_PRESS", "DEADLIFT"] as const;
const CATEGORIES = ["all", "FEMALE", "MALE"] as const;

export function BoardPage() {
  const by = useChoice("by", MEASURES);
  const category = useChoice("sex", CATEGORIES);
  const unit = useUnit();
  const sex = category === "all" ? undefined : category;
  const query = useListQuery(StrengthBoardDocument, { by, sex, unit });
  const own = query.data?.strengthLeaderboard.viewerStanding;
  const format = (value: number) =>
    by === "WILKS" ? formatNumber(value, 2) : formatWeight(value, unit);

  return (
    <Page title={t.title} intro={t.intros[by]} actions={<UnitSwitch />}>
      <div className="row spread">
        <Tabs
          className="pills"
          label={t.rankBy}
          parameter="by"
          options={MEASURES}
          names={lifting.measures}
        />
        <Tabs
          className="pills"
          label={lifting.category}
          parameter="sex"
          options={CATEGORIES}
          names={{ all: t.everyone, ...lifting.sexes }}
        />
      </div>
      {own && (
        <p className="notice accent">{t.ownRank(formatNumber(own.rank), format(own.value))}</p>
      )}
      <PagedList
        query={query}
        pick={({ strengthLeaderboard }) => strengthLeaderboard}
        empty={
          <Empty icon={Dumbbell} title={t.nobody}>
            <Link className="button" to="/lifting/lifts">
              {t.record}
            </Link>
          </Empty>
        }
      >
        {(edges) => <Standings edges={edges} heading={lifting.measures[by]} format={format} />}
      </PagedList>
    </Page>
  );
}
