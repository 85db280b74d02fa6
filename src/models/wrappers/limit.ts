import type { Callee, Embedder, Model } from '../../core/model.ts';
import type { Notify } from '../../core/notices.ts';
import { type SharedState, stateInMemory } from '../../core/shared-state.ts';
import type { EndpointLimits } from '../definitions.ts';
import { withGenerate } from './around.ts';
import { EndpointGate } from './endpoint-gate.ts';
import type { Rates } from './rate-window.ts';
import { Slots } from './slots.ts';
import { needsOfRequest, needsOfTexts } from './token-needs.ts';

export interface LimitSettings extends Rates {
  concurrency: number;
  shared?: SharedState;
}

/** Each stage of a workflow has a pool of its own, and a minute does not end with a stage. */
const STATE_OF_PROCESS = stateInMemory();

const LIMITS = ['requestsPerMinute', 'tokensPerMinute', 'concurrency'] as const;

interface Endpoint {
  gate: EndpointGate;
  /** The lowest that the definitions of its models give. */
  own: EndpointLimits;
}

/** One limit on calls in flight, and each endpoint's own limits. */
export class CallLimits {
  /** Where the rates are counted. */
  shared: SharedState;
  readonly #settings: LimitSettings;
  readonly #notify: Notify;
  readonly #slots: Slots;
  readonly #endpoints = new Map<string, Endpoint>();

  constructor(settings: LimitSettings, notify: Notify) {
    this.shared = settings.shared ?? STATE_OF_PROCESS;
    this.#settings = settings;
    this.#notify = notify;
    this.#slots = new Slots(settings.concurrency);
  }

  /** The run's rates are for servers, so they leave out a callee that `isLocal`. */
  gateOf(callee: Callee, limits: EndpointLimits, isLocal: boolean): EndpointGate {
    const name = limits.limitGroup ?? callee.endpoint;
    const { gate, own } = this.#endpointNamed(name);
    for (const key of LIMITS) {
      const [before, given] = [own[key], limits[key]];
      if (given === undefined || given === before) continue;
      own[key] = Math.min(before ?? given, given);
      if (before === undefined) continue;
      const message =
        `Models at ${name} have a ${key} of ${before} and of ${given}, so ${own[key]} holds for ` +
        'them together. To count a model apart, give it a limitGroup.';
      this.#notify({ type: 'notice', message });
    }
    const defaults: Rates = isLocal ? {} : this.#settings;
    gate.rates.requestsPerMinute = own.requestsPerMinute ?? defaults.requestsPerMinute;
    gate.rates.tokensPerMinute = own.tokensPerMinute ?? defaults.tokensPerMinute;
    gate.lane.limit.lowerMostTo(
      Math.min(own.concurrency ?? Infinity, callee.maxInFlight ?? Infinity),
    );
    return gate;
  }

  #endpointNamed(name: string): Endpoint {
    const shared: SharedState = { update: (key, change) => this.shared.update(key, change) };
    const endpoint = this.#endpoints.get(name) ?? {
      gate: new EndpointGate(name, this.#slots, shared, this.#notify),
      own: {},
    };
    this.#endpoints.set(name, endpoint);
    return endpoint;
  }
}

export const withLimit = (model: Model, gate: EndpointGate): Model =>
  withGenerate(model, (request, options = {}) =>
    gate.pass({
      name: model.name,
      options,
      send: () => model.generate(request, options),
      needs: () => needsOfRequest(request),
      tokensUsed: ({ usage }) => usage.inputTokens + usage.outputTokens,
    }),
  );

export const withEmbedderLimit = (embedder: Embedder, gate: EndpointGate): Embedder => ({
  ...embedder,
  embed: (texts, options = {}) =>
    gate.pass({
      name: embedder.name,
      options,
      send: () => embedder.embed(texts, options),
      needs: () => needsOfTexts(texts),
      tokensUsed: ({ inputTokens }) => inputTokens,
    }),
});

/** Halves a batch until each part is sure to fit in a minute's tokens. */
export function withBatchesWithin(embedder: Embedder, rates: Rates): Embedder {
  const embed: Embedder['embed'] = async (texts, options) => {
    const limit = rates.tokensPerMinute;
    if (limit === undefined || texts.length < 2 || needsOfTexts(texts).most <= limit) {
      return embedder.embed(texts, options);
    }
    const first = await embed(texts.slice(0, texts.length >> 1), options);
    const second = await embed(texts.slice(texts.length >> 1), options);
    return {
      vectors: [...first.vectors, ...second.vectors],
      inputTokens: first.inputTokens + second.inputTokens,
    };
  };
  return { ...embedder, embed };
}
