// What nock asks of Node's undocumented modules.
const { HTTPParser, methods } = require('_http_common');

function parse(type, pieces, answer) {
  const parser = new HTTPParser();
  parser.initialize(type, {});
  parser[HTTPParser.kOnHeadersComplete] = (major, minor, headers, method, ...rest) => {
    console.log('head', major, minor, headers, methods[method], rest);
    return answer;
  };
  parser[HTTPParser.kOnHeaders] = (trailers) => console.log('trailers', trailers);
  parser[HTTPParser.kOnBody] = (bytes) => console.log('body', String(bytes));
  parser[HTTPParser.kOnMessageComplete] = () => console.log('end');
  for (const piece of pieces) {
    const result = parser.execute(Buffer.from(piece));
    console.log(result.code ?? result);
  }
  console.log('finish', parser.finish()?.code);
  parser.remove();
  parser.free();
}

const { REQUEST, RESPONSE } = HTTPParser;
parse(REQUEST, ['POST /a HTTP/1.1\r\nContent-', 'Length: 3\r\n\r\nab', 'cGET /b HTTP/1.0\r\n\r\n']);
parse(REQUEST, ['PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\nSum: 1\r\n\r\n']);
parse(REQUEST, ['GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n']);
parse(REQUEST, ['nonsense\r\n']);
parse(RESPONSE, ['HTTP/1.1 200 Fine\r\n\r\nup to the end']);
parse(RESPONSE, ['HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n'], 1);
parse(RESPONSE, ['HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort']);

const http = require('node:http');
console.log(require('_http_agent').Agent === http.Agent, require('_http_server').ServerResponse === http.ServerResponse);
