import js from "@eslint/js";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { AbortSignal: "readonly", console: "readonly" } } },
];
