const currency = (code, more) => ({ style: "currency", currency: code, ...more });
const everywhere = [
  {},
  { style: "percent", minimumFractionDigits: 1 },
  currency("USD"),
  currency("EUR", { signDisplay: "always" }),
  currency("JPY"),
  currency("CHF"),
  { notation: "compact", maximumFractionDigits: 1 },
  { notation: "engineering", useGrouping: false },
];
const english = [
  currency("CHF", { currencySign: "accounting" }),
  currency("CAD", { currencyDisplay: "narrowSymbol" }),
  currency("USD", { currencyDisplay: "name" }),
  currency("USD", { notation: "compact" }),
  { maximumSignificantDigits: 2 },
  { style: "unit", unit: "millisecond", unitDisplay: "long" },
];
const values = [1, -0.256, 0.9999, 999999, -1234567.891, NaN, -Infinity, 10n ** 9n];
for (const locale of ["en-US", "en-IN", "de-DE", "fr-FR", "pt-BR", "ja-JP"]) {
  for (const options of locale === "en-US" ? [...everywhere, ...english] : everywhere) {
    console.log(values.map((value) => value.toLocaleString(locale, options)).join(" | "));
  }
}
const format = new Intl.NumberFormat("en-US", currency("USD"));
console.log(JSON.stringify([format.formatToParts(-1234.5), format.resolvedOptions()]));
console.log([1234.5, 2].toLocaleString("de"), ["z", "ä", "B"].sort((a, b) => a.localeCompare(b, "de")));
