// Its paths start from the module's folder, where `npm run lint` runs ESLint.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error", "max-lines": ["error", 300] },
  },
  { files: ["page-test/**"], languageOptions: { globals: globals.node } },
];
