const patterns = String.raw`\ud83d\ude00 ^[\ud800-\udbff\udc00-\udfff]+$ ^[\ud83d\ude00]$ \ud83d\ude00+$ \ud83d\u0041
  \ud83d\u{41} \ud83d\u{de00} ^\u{2}$ \u{+41} \u+041 (?<\ud835\udc53\u{61}>A)`.split(/\s+/);
for (const pattern of patterns) {
  console.log(pattern, ...['', 'u'].map((flags) => {
    try {
      const regexp = new RegExp(pattern, flags);
      return ['😀', '😀\ude00', '\ud83d', '\ud83dA', 'uu', 'A'].map((text) => +regexp.test(text)).join('');
    } catch (error) {
      return error.name;
    }
  }));
}
