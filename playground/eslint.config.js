import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["dist"]), js.configs.recommended, {
  files: ["**/*.{ts,tsx}"],
  extends: [typescript.configs.strictTypeChecked, reactHooks.configs["recommended-latest"]],
  languageOptions: { parserOptions: { projectService: true } },
});
