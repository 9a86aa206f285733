const { MIMEParams, MIMEType } = require('node:util');

const type = new MIMEType(' Text/HTML ; Charset="a b";x=1;x=2;bare');
console.log(type.type, type.subtype, type.essence, [...type.params], JSON.stringify(type));
type.type = 'Application';
type.subtype = 'JSON';
type.params.set('y', '"');
type.params.delete('x');
console.log(`${type}`, `${type.params}`, type.params.get('x'), type.params.has('y'), [...type.params.keys()], [...type.params.values()]);
for (const attempt of [() => new MIMEType('text'), () => (type.type = 'a b'), () => type.params.set('', ''), () => new MIMEParams().set('a', '\0')]) {
  try {
    attempt();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
