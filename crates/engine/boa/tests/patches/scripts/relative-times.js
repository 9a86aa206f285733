for (const options of [{}, { numeric: "auto" }, { style: "short" }, { style: "narrow" }]) {
  const format = new Intl.RelativeTimeFormat("en", options);
  for (const unit of ["second", "days", "year"]) {
    console.log([-1234.5, -1, -0, 0, 1, 2].map((count) => format.format(count, unit)).join(" | "));
  }
}
const format = new Intl.RelativeTimeFormat("en");
console.log(JSON.stringify([format.formatToParts(3, "hours"), format.resolvedOptions()]));
