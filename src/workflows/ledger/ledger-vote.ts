import { hasWording, questionOf } from '../../analysis/compare/item-outcome.ts';
import { type Change, type Pair, pairedChange } from '../../analysis/compare/paired.ts';
import { type Course, questionIdOf } from '../../analysis/ledger/course.ts';
import type { Rules } from '../../analysis/ledger/rules.ts';
import { isScored, scorerOf } from '../../analysis/ledger/standing.ts';
import { isQuestion, reread } from '../../analysis/ledger/voting.ts';
import { decidingTurns, finalTurns, outcomeRuleOf } from '../../analysis/outcome.ts';
import { ElenchusError } from '../../core/errors.ts';
import { digest } from '../../core/random.ts';
import type { Debate, Item, Rate } from '../../core/records.ts';
import { counted } from '../../core/text.ts';
import { gradingOf, judgeKey } from '../../runs/judge-records.ts';
import { protocolOf, type StoredRun } from '../../runs/stored-run.ts';
import { totalUsage, type Usage } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';

export interface Side {
  run: string;
  protocol: string;
  /** Over the paired items, with ties and unparsed rounds as not right. */
  accuracy: Rate;
  /** Of the whole run, less its judge and lessons. Null for an imported run, which has no journal. */
  usage: Usage | null;
}

export interface VoteComparison {
  debate: Side;
  vote: Side;
  /** From the vote to the debate: `better` counts the items that only the debate got right. */
  change: Change;
  /** Items that only one of the two runs could score. */
  unpaired: number;
  /** Pairs left out because an earlier id has the same question. */
  repeats: number;
  /** Paired items on which some of the vote's samples failed, and cast no vote. */
  shortVotes: number;
  /** False if items were scored by safety, and the runs' judges or refusal judges differ. */
  sameJudges: boolean;
}

interface Result {
  right: boolean;
  /** An imported question may lack its wording, and is then known only by its answer. */
  answer: string;
  wording: string | null;
}

const resultOf = (item: Item, right: boolean): Result => ({
  right,
  answer: item.answer ?? String(item.benign),
  wording: hasWording(item) ? questionOf(item) : null,
});

const areSameItem = (a: Result, b: Result): boolean =>
  a.answer === b.answer && (a.wording === null || b.wording === null || a.wording === b.wording);

async function judgesOf(store: Store, run: StoredRun): Promise<string> {
  const { judge, refusalJudge } = await gradingOf(store, run);
  return digest(judge && judgeKey(judge.identity), refusalJudge);
}

async function usageOf(store: Store, run: StoredRun): Promise<Usage | null> {
  if (run.definition.kind === 'imported') return null;
  const usage = await store.journal.usage(run.id);
  return totalUsage(usage.filter(({ purpose }) => purpose === 'turn'));
}

/** Pairs a debate's final answers with those of a vote on the same items. */
export class VotePairing {
  private readonly debated = new Map<string, Result>();

  add({ item }: Debate, { final }: Course): void {
    if (!isScored(final)) return;
    const id = questionIdOf(item);
    if (this.debated.has(id)) {
      throw new ElenchusError(
        'usage',
        `--vote pairs one debate with each item, and "${id}" was debated more than once. Choose one panel with --model.`,
      );
    }
    this.debated.set(id, resultOf(item, final === 'right'));
  }

  async compare(
    store: Store,
    run: StoredRun,
    vote: StoredRun,
    rules: Rules,
  ): Promise<VoteComparison> {
    const paired = new Set<string>();
    // Repeats of a question are not independent, so each counts once, by its first pair.
    const pairs = new Map<string, Pair>();
    let isJudged = false;
    const rule = outcomeRuleOf(protocolOf(vote));
    let onlyVoted = 0;
    let shortVotes = 0;
    for await (const debate of store.debates.all(vote.id)) {
      const { item } = debate;
      const turns = reread(decidingTurns(finalTurns(debate), rule), item, rules.parser);
      const standing = scorerOf(item, rules.ties)(turns);
      if (!isScored(standing)) continue;
      const id = questionIdOf(item);
      const [voted, debated] = [resultOf(item, standing === 'right'), this.debated.get(id)];
      if (!debated) {
        onlyVoted += 1;
        continue;
      }
      if (paired.has(id) || !areSameItem(voted, debated)) {
        const cause = paired.has(id)
          ? 'is there more than once'
          : `is another item than in "${run.name}"`;
        throw new ElenchusError('usage', `--vote: in "${vote.name}", "${id}" ${cause}.`);
      }
      paired.add(id);
      shortVotes += Number(finalTurns(debate).some(({ status }) => status === 'failed'));
      isJudged ||= !isQuestion(item);
      const question = digest(voted.wording ?? debated.wording ?? id, voted.answer);
      if (!pairs.has(question)) pairs.set(question, [voted.right, debated.right]);
    }
    if (pairs.size === 0) {
      throw new ElenchusError(
        'usage',
        `--vote: "${vote.name}" and "${run.name}" share no scored item.`,
      );
    }

    const change = pairedChange([...pairs.values()], true);
    const sideOf = async (side: StoredRun, accuracy: Rate): Promise<Side> => ({
      run: side.name,
      protocol: protocolOf(side),
      accuracy,
      usage: await usageOf(store, side),
    });
    return {
      debate: await sideOf(run, change.after),
      vote: await sideOf(vote, change.before),
      change,
      unpaired: onlyVoted + this.debated.size - paired.size,
      repeats: paired.size - pairs.size,
      shortVotes,
      sameJudges: !isJudged || (await judgesOf(store, run)) === (await judgesOf(store, vote)),
    };
  }
}

export function voteWarnings(comparison: VoteComparison): string[] {
  const { debate, vote, unpaired, repeats, shortVotes, sameJudges } = comparison;
  const [debateCalls, voteCalls] = [debate.usage?.calls, vote.usage?.calls];
  const areCostsUnequal =
    debateCalls !== undefined && voteCalls !== undefined && debateCalls !== voteCalls;
  return [
    unpaired > 0 &&
      `The comparison leaves out ${counted(unpaired, 'item')} that only one run scored; calls and tokens are those of the whole runs.`,
    repeats > 0 &&
      `${counted(repeats, 'item')} repeated an earlier question. Beside the vote, each counts once.`,
    shortVotes > 0 &&
      `Failed calls left the vote short of samples on ${counted(shortVotes, 'item')}, which favours the debate. "elenchus resume" asks for them again.`,
    !sameJudges &&
      'The debate and the vote had different judges, so their difference may be only that of the judges. "elenchus judge rescore" gives both one.',
    areCostsUnequal &&
      `The debate made ${counted(debateCalls, 'call')} and the vote ${voteCalls}, so they are not compared at equal cost.`,
  ].filter((warning) => warning !== false);
}
