// Prints crates/engine/boa/src/intl/conventions.json: the CLDR facts that Boa's ICU data leaves out, read
// from the Intl of the Node that runs this. Each locale lists only what differs from its parent.

const LOCALES = `en bg ca cs da de el es et fi fr hi hr hu id it ja ko lt lv ms nb nl no pl pt ro ru
  sk sl sr sv th tr uk vi zh de-AT de-CH en-AU en-CA en-GB en-IE en-IN en-NZ en-SG en-ZA es-419 es-AR
  es-CL es-CO es-MX es-US fr-BE fr-CA fr-CH it-CH nl-BE pt-PT zh-HK zh-TW`.split(/\s+/);
const NAMED_CURRENCIES = "AUD BRL CAD CHF CNY EUR GBP INR JPY KRW MXN NZD SEK USD".split(" ");
const WIDTHS = /** @type {const} */ (["long", "short", "narrow"]);
const PERIODS = /** @type {const} */ ([
  "second", "minute", "hour", "day", "week", "month", "quarter", "year",
]);

/** @typedef {{ type: string, value: string }} Part */
/** @typedef {Record<string, string>} Facts */

/**
 * Writes `#` for the number, `-` for its sign and `¤` for a currency symbol.
 * @param {Part[]} parts
 * @returns {string}
 */
function pattern(parts) {
  /** @type {Facts} */
  const marks = { integer: "#", decimal: "", fraction: "", minusSign: "-", currency: "¤" };
  return parts.map(({ type, value }) => marks[type] ?? value).join("");
}

/**
 * @param {string} locale
 * @returns {Facts}
 */
function factsOf(locale) {
  /** @type {(value: number, options: Intl.NumberFormatOptions) => Part[]} */
  const parts = (value, options) => new Intl.NumberFormat(locale, options).formatToParts(value);
  /** @type {(value: number, options: Intl.NumberFormatOptions) => string} */
  const currencyText = (value, options) =>
    parts(value, { style: "currency", ...options }).find(({ type }) => type === "currency")?.value ?? "";
  /** @type {(options: Intl.NumberFormatOptions) => string} */
  const signed = (options) => [0.05, -0.05].map((n) => pattern(parts(n, options))).join(";");
  const euro = /** @type {const} */ ({ style: "currency", currency: "EUR", currencyDisplay: "narrowSymbol" });

  /** @type {Facts} */
  const facts = {
    percent: signed({ style: "percent" }),
    standard: signed(euro),
    accounting: signed({ ...euro, currencySign: "accounting" }),
    nan: NaN.toLocaleString(locale),
  };
  /** @type {Record<string, Intl.DateTimeFormatOptions>} */
  const dateForms = {
    numeric: { month: "numeric", day: "numeric", year: "numeric", hour: "numeric", minute: "numeric" },
    short: { dateStyle: "short" },
    medium: { dateStyle: "medium" },
  };
  for (const [form, options] of Object.entries(dateForms)) {
    const sample = new Intl.DateTimeFormat(locale, options).formatToParts(new Date(2021, 0, 2, 3));
    for (const field of ["year", "month", "day", "hour"]) {
      const digits = sample.find(({ type }) => type === field)?.value ?? "";
      facts[`${form} ${field}`] = /^\d\d$/.test(digits) ? "2-digit" : "numeric";
    }
  }
  for (const currency of Intl.supportedValuesOf("currency")) {
    facts[currency] = currencyText(1, { currency });
    if (NAMED_CURRENCIES.includes(currency) || locale === "en") {
      facts[`narrow ${currency}`] = currencyText(1, { currency, currencyDisplay: "narrowSymbol" });
    }
  }
  if (locale !== "en") return facts;

  for (const currency of Intl.supportedValuesOf("currency")) {
    const format = new Intl.NumberFormat(locale, { style: "currency", currency });
    const digits = format.resolvedOptions().maximumFractionDigits;
    if (digits !== 2) facts[`digits ${currency}`] = `${digits}`;
    if (facts[`narrow ${currency}`] === facts[currency]) delete facts[`narrow ${currency}`];
  }
  for (const currency of NAMED_CURRENCIES) {
    const options = /** @type {const} */ ({ currency, currencyDisplay: "name", maximumFractionDigits: 0 });
    facts[`name ${currency}`] = [1, 2].map((n) => `# ${currencyText(n, options)}`).join(";");
  }
  const speeds = ["kilometer-per-hour", "meter-per-second", "mile-per-hour", "mile-per-gallon"];
  for (const width of WIDTHS) {
    for (const unit of [...Intl.supportedValuesOf("unit"), ...speeds]) {
      const options = /** @type {const} */ ({ style: "unit", unit, unitDisplay: width });
      facts[`${width} ${unit}`] = [1, 2].map((n) => pattern(parts(n, options))).join(";");
    }
    const counted = new Intl.RelativeTimeFormat(locale, { style: width });
    const worded = new Intl.RelativeTimeFormat(locale, { style: width, numeric: "auto" });
    for (const period of PERIODS) {
      /** @type {(counts: number[]) => string} */
      const forms = (counts) => counts.map((n) => pattern(counted.formatToParts(n, period))).join(";");
      facts[`${width} future ${period}`] = forms([1, 2]);
      facts[`${width} past ${period}`] = forms([-1, -2]);
      for (const count of [-1, 0, 1]) {
        const words = worded.format(count, period);
        if (!/\d/.test(words)) facts[`${width} ${count} ${period}`] = words;
      }
    }
  }
  return facts;
}

/** @type {Map<string, Facts>} */
const all = new Map(LOCALES.map((locale) => [locale, factsOf(locale)]));
const lines = [...all].map(([locale, facts]) => {
  const parent = locale === "en" ? {} : (all.get(locale.includes("-") ? locale.split("-")[0] : "en") ?? {});
  // With no entry, a currency's symbol is its code, and its narrow symbol is its symbol.
  /** @type {(key: string) => string} */
  const inherited = (key) => parent[key] ?? (key.startsWith("narrow ") ? facts[key.slice(7)] : key);
  const own = Object.entries(facts).filter(([key, value]) => value !== inherited(key));
  return `"${locale}": ${JSON.stringify(Object.fromEntries(own))}`;
});
console.log(`{\n${lines.join(",\n")}\n}`);
