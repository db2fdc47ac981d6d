import { basePath, PLAYGROUND_PATH } from "../../basePath.ts";
import { LANGUAGES, locale, switchLanguage, type Language } from "../i18n/language.ts";
import { t } from "./strings.ts";
import { chooseTheme, savedTheme, THEMES } from "./theme.ts";

export function Footer() {
  return (
    <footer className="site-footer">
      <span>{t.poweredBy}</span>
      <a href={PLAYGROUND_PATH}>{t.api}</a>
      <a href={`${basePath}/licenses.txt`}>{t.licences}</a>
      <div className="row">
        <select
          aria-label={t.language}
          defaultValue={locale}
          onChange={(event) => switchLanguage(event.target.value as Language)}
        >
          {Object.entries(LANGUAGES).map(([tag, name]) => (
            <option key={tag} value={tag} lang={tag}>
              {name}
            </option>
          ))}
        </select>
        <select
          aria-label={t.theme}
          defaultValue={savedTheme()}
          onChange={(event) => chooseTheme(event.target.value)}
        >
          {THEMES.map((theme) => (
            <option key={theme} value={theme}>
              {t.themes[theme]}
            </option>
          ))}
        </select>
      </div>
    </footer>
  );
}
