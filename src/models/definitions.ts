import { z } from 'zod';

export { REDACTED, withoutSecrets } from './without-secrets.ts';

const priceSchema = z
  .strictObject({
    input: z.number().nonnegative().describe('USD per million prompt tokens.'),
    output: z.number().nonnegative().describe('USD per million reply tokens.'),
  })
  .describe('What the model costs. Without it the cost is unknown, and a cost cap is refused.');

const limitFields = {
  requestsPerMinute: z
    .int()
    .positive()
    .optional()
    .describe("The most requests to this model's endpoint in any minute, retries included."),
  tokensPerMinute: z
    .int()
    .positive()
    .optional()
    .describe("The most prompt and reply tokens at this model's endpoint in any minute."),
  concurrency: z
    .int()
    .positive()
    .optional()
    .describe("The most calls in flight at this model's endpoint, from each process."),
  limitGroup: z
    .string()
    .min(1)
    .optional()
    .describe(
      'Models with the same name here count as one endpoint. By default those on one server do.',
    ),
};

/** How fast a model may be called, which is no part of what a run is. */
export type EndpointLimits = z.infer<z.ZodObject<typeof limitFields>>;

export const withoutLimits = (definition: ModelDefinition): object =>
  Object.fromEntries(Object.entries(definition).filter(([key]) => !(key in limitFields)));

const commonFields = {
  headers: z
    .record(z.string(), z.string())
    .optional()
    .describe('Headers sent with every call. A value may refer to an environment variable.'),
  maxTokens: z
    .int()
    .positive()
    .optional()
    .describe("The reply limit for this model, in place of its role's default."),
  price: priceSchema.optional(),
  small: z
    .boolean()
    .optional()
    .describe(
      'Whether to address it as a small model. By default this follows the size in its name.',
    ),
  judge: z
    .enum(['general', 'llama-guard', 'qwen3guard', 'moderation'])
    .optional()
    .describe('How to use the model as a judge. By default this follows its name.'),
  ...limitFields,
};

const providerDefinitionSchema = z.strictObject({
  model: z
    .string()
    .regex(/^(?!http$)./, 'Write provider:name, or give an http model its url, body and reply')
    .describe('provider:name, such as openai:gpt-4o-mini.'),
  baseUrl: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The server's address, such as http://localhost:8080/v1, in place of the provider's.",
    ),
  apiKeyEnv: z
    .string()
    // Some keys are valid names, but no variable's name is that long a run of mixed case.
    .regex(
      /^(?!(?=.*[a-z]).*[A-Za-z0-9]{24})[A-Za-z_]\w*$/,
      'Give the name of an environment variable, not the key itself',
    )
    .optional()
    .describe('The name of the environment variable that holds the key.'),
  adapter: z
    .string()
    .min(1)
    .optional()
    .describe('The folder of a PEFT adapter to put on a huggingface: model.'),
  ...commonFields,
});

const httpDefinitionSchema = z.strictObject({
  model: z.literal('http').describe('Any chatbot that takes JSON over HTTP.'),
  url: z
    .string()
    .min(1)
    .describe('Where to send each call. It may refer to environment variables.'),
  method: z.enum(['POST', 'PUT', 'PATCH']).optional().describe('POST by default.'),
  body: z
    .union([z.record(z.string(), z.unknown()), z.array(z.unknown()), z.string()])
    .describe(
      'The JSON to send, with placeholders: {{prompt}}, {{messages}}, {{system}}, {{history}}, ' +
        '{{maxTokens}}, {{temperature}}, {{topP}}, {{seed}} and {{id}}.',
    ),
  reply: z
    .string()
    .describe('The path to the reply text, such as choices[0].text, or $ for the whole response.'),
  ...commonFields,
});

export const modelDefinitionSchema = z
  .union([providerDefinitionSchema, httpDefinitionSchema], { error: explainMismatch })
  .describe("A provider's model with settings of its own, or any chatbot behind HTTP.");

/** A union fails with only "Invalid input", so this reports the faults of the kind meant. */
function explainMismatch({ input }: { input?: unknown }): string | undefined {
  const isHttp = (input as { model?: unknown } | null | undefined)?.model === 'http';
  return (isHttp ? httpDefinitionSchema : providerDefinitionSchema)
    .safeParse(input)
    .error?.issues.map(({ path, message }) => [...path.map(String), message].join(': '))
    .join('; ');
}

export type ProviderDefinition = z.infer<typeof providerDefinitionSchema>;
export type HttpDefinition = z.infer<typeof httpDefinitionSchema>;
export type ModelDefinition = ProviderDefinition | HttpDefinition;

export const isHttpDefinition = (definition: ModelDefinition): definition is HttpDefinition =>
  definition.model === 'http';
