// A text that names no zone is local time, so it is shown in local time.
const texts = [
  "-271821-04-19T23:59:59.999Z",
  "Jan 2 2020", "2 January 2020 3:04 pm", "1/2/2020", "2020/1/2 10:00", "2020-01-02 10:00:00.5",
  "2020-01-02T10:00:00.123456Z", "2020-01-02T10:00+0530", "2020-1-2", "Jan 2", "1/2/49", "1/2/50",
  "13/2/2020", "foo 1", "1", "32", "foo", "Jan 2020", "2020 Jan 2", "Feb 30 2020", "Feb 32 2020",
  "Jan 2 2020 10:00 EST", "Jan 2 2020 10:00 GMT+1", "Jan 2 2020 10:00 +0100", "Jan 2 2020 24:00",
  "Jan 2 2020 13:00 pm", "Jan 2 2020 x", "10:00", "2020-01-02 10:00Z",
  "Thu, 02 Jan 2020 00:04:05 GMT", "Jan 2nd 2020", "1.2.2020", "2020-13-01", "2020-01-02T10",
  "2020-01-02t10:00z", "20200102", "2020-01-02T25:00", "Jan 2 2020 12:00 am", "0",
  "10:00 Jan 2 2020", "2020-01-02 10:00:00 +05:30", " 2020-01-02", "-000000-03-31T00:45Z",
];
for (const text of texts) {
  const date = new Date(text);
  const isLocal = !/z$|gmt|est|\+/i.test(text);
  console.log(text, new Date(date - (isLocal ? date.getTimezoneOffset() * 60000 : 0)).toJSON());
}
