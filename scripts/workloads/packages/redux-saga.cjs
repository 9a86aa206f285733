const { runSaga, stdChannel } = require('redux-saga');
const { all, call, put, takeEvery } = require('redux-saga/effects');

const channel = stdChannel();
let sum = 0;
function* work({ item }) {
  const [a, b] = yield all([call(async () => item % 3), call(() => item % 5)]);
  yield put({ type: 'done', total: a + b });
}
runSaga({ channel, dispatch: channel.put }, function* () {
  yield takeEvery('work', work);
  yield takeEvery('done', ({ total }) => (sum += total));
});
(function burst(rounds) {
  if (rounds === 0) return console.log(sum);
  for (let item = 0; item < 100; item++) channel.put({ type: 'work', item });
  setImmediate(burst, rounds - 1);
})(250);
