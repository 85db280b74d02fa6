import ts from 'typescript';

const ENTRY = 'src/index.ts';

/** A mapped type's fields have no declaration of their own. */
const isOurs = ({ declarations }) =>
  declarations?.some((node) => !node.getSourceFile().fileName.includes('node_modules')) ?? true;

const isPublic = (field) =>
  isOurs(field) && !field.getJsDocTags().some(({ name }) => name === 'internal');

const isObject = ({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);

const partsOf = (type) => (type.isUnion() ? type.types : [type]);

/** What `src/index.ts` exports, as the compiler sees it. */
export function readLibrary() {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
  const program = ts.createProgram([ENTRY], options);
  const checker = program.getTypeChecker();
  const target = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const entry = checker.getSymbolAtLocation(program.getSourceFile(ENTRY));
  const exported = new Map(checker.getExportsOfModule(entry).map((one) => [target(one), one.name]));

  const lines = [];
  const unnamed = [];

  const types = [...exported.keys()].map((one) => checker.getDeclaredTypeOfSymbol(one));
  const named = new Set([...types, ...types.flatMap(partsOf).filter(isObject)]);

  /** Follows a type down to the exported types in it, which have lines of their own. */
  function addFields(path, type, above = []) {
    for (const part of partsOf(type)) {
      if (part.isStringLiteral()) lines.push(`${path} = ${part.value}`);
      if (!isObject(part) || above.includes(part)) continue;
      const addInner = (step, inner) => {
        const value = checker.getNonNullableType(inner);
        const rest = named.has(value) ? [] : partsOf(value).filter((one) => !named.has(one));
        for (const one of rest) addFields(path + step, one, [...above, part]);
      };
      if (part.getNumberIndexType()) addInner('[]', part.getNumberIndexType());
      if (checker.isArrayLikeType(part)) continue;
      if (part.getStringIndexType()) addInner('.*', part.getStringIndexType());
      for (const field of part.getProperties().filter(isPublic)) {
        lines.push(`${path}: ${field.name}${field.flags & ts.SymbolFlags.Optional ? '?' : ''}`);
        addInner(`.${field.name}`, checker.getTypeOfSymbol(field));
      }
    }
  }

  function checkNamed(name, node) {
    if (ts.isTypeReferenceNode(node)) {
      const symbol = target(checker.getSymbolAtLocation(node.typeName));
      const isParameter = symbol.flags & ts.SymbolFlags.TypeParameter;
      if (isOurs(symbol) && !isParameter && !exported.has(symbol))
        unnamed.push(`${name}: ${symbol.name}`);
    }
    ts.forEachChild(node, (child) => checkNamed(name, child));
  }

  function addFunction(name, { parameters, type }) {
    lines.push(`function ${name}`);
    parameters.forEach((parameter, at) => {
      const isOptional = checker.isOptionalParameter(parameter);
      lines.push(`${name} takes ${at + 1}${isOptional ? '?' : ''}: ${textOf(parameter.type)}`);
    });
    lines.push(`${name} gives ${textOf(type)}`);
    for (const node of [...parameters.map((parameter) => parameter.type), type])
      checkNamed(name, node);
  }

  for (const [symbol, name] of exported) {
    if (symbol.flags & ts.SymbolFlags.Type) {
      lines.push(`${symbol.flags & ts.SymbolFlags.Class ? 'class' : 'type'} ${name}`);
      addFields(name, checker.getDeclaredTypeOfSymbol(symbol));
    } else {
      addFunction(name, checker.getTypeOfSymbol(symbol).getCallSignatures()[0].declaration);
    }
  }
  /** `unnamed` holds the types in a signature that a caller could not import. */
  return { lines, unnamed };
}

const textOf = (node) => node.getText().replace(/\s+/g, ' ');
