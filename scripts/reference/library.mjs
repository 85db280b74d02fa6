import ts from 'typescript';

const ENTRY = 'src/index.ts';

const isOurs = (symbol) =>
  symbol?.declarations?.some((node) => !node.getSourceFile().fileName.includes('node_modules'));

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

  function addFields(name, type) {
    for (const part of type.isUnion() ? type.types : [type]) {
      if (part.isStringLiteral()) lines.push(`${name} = ${part.value}`);
      for (const field of part.getProperties().filter(isOurs)) {
        lines.push(`${name}.${field.name}${field.flags & ts.SymbolFlags.Optional ? '?' : ''}`);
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
