// The page's sentences, from the same catalogues as those of the documents.

export const LANGUAGES = { en: "English", ja: "日本語", zh: "中文", ru: "Русский" };
export const language = { code: "en", words: {}, examples: [] };

export async function useLanguage(code) {
  Object.assign(language, await (await fetch(`${code}.json`)).json(), { code });
  document.documentElement.lang = code;
}

/** t("web.step", {number: 2}) fills the {placeholders} of a sentence. */
export function t(key, values = {}) {
  if (!(key in language.words)) throw new Error(`The sentence ${key} is missing.`);
  return language.words[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}
