const dates = [Date.UTC(2020, 0, 2, 0, 4, 5, 678), Date.UTC(2021, 6, 15, 15, 30, 9)].map((t) => new Date(t));
const [numeric, padded] = ["numeric", "2-digit"];
const choices = [
  {},
  { hour12: false },
  { dateStyle: "full" },
  { dateStyle: "medium", timeStyle: "short" },
  { dateStyle: "short", timeStyle: "long" },
  { weekday: "short", year: numeric, month: "short", day: numeric },
  { month: "long", year: numeric },
  { year: padded, month: padded, day: padded },
  { weekday: "long", hour: numeric, minute: padded },
  { hour: padded, minute: padded, second: padded, fractionalSecondDigits: 3 },
  { minute: padded, second: padded },
  { year: numeric, month: "short", day: numeric, hour: numeric, minute: padded },
  { timeZone: "Australia/Sydney", timeZoneName: "short" },
  { timeZone: "Asia/Tokyo", timeZoneName: "long" },
  { timeZone: "+05:30" },
];
for (const locale of ["en-US", "en-GB", "en-CA", "de-DE", "fr-FR", "pt-BR", "sv-SE"]) {
  for (const choice of choices) {
    console.log(dates.map((date) => date.toLocaleString(locale, { timeZone: "UTC", ...choice })).join(" | "));
  }
}
console.log(dates[1].toLocaleTimeString("en-US", { timeZone: "America/New_York", timeZoneName: "short" }));
const format = new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", hour: numeric, minute: numeric });
console.log(JSON.stringify([format.formatToParts(dates[0]), format.resolvedOptions()]));
for (const options of [{ timeZone: "Mars" }, { day: "long" }]) {
  try {
    new Intl.DateTimeFormat("en", options);
  } catch (error) {
    console.log(error);
  }
}
