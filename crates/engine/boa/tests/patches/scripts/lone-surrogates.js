for (const text of ['é\ud83d', '\udc00e\u0301', 'e\ud800\u0301', '\ud800\ud800\udc00ﬁ\udc00\udc00', '😀ǅΣ\ud83d']) {
  console.log(['NFC', 'NFD', 'NFKC', 'NFKD'].map((form) => escape(text.normalize(form))));
  const changes = ['toUpperCase', 'toLowerCase', 'toLocaleUpperCase', 'toLocaleLowerCase', 'trim'];
  console.log(changes.map((change) => escape(text[change]())));
}
