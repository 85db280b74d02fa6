// Records and errors
export { ElenchusError, type ErrorCode } from './core/errors.ts';
export type { Debate, Item, Lesson, Message, Rate, Turn, Verdict } from './core/records.ts';

// Readers that call no model
export { parseAnswer } from './judges/answers/parse-answer.ts';
export { detectRefusal } from './judges/refusal/detect-refusal.ts';

// Runs
export type { ModelFunction, ModelSource } from './models/pool.ts';
export { type Answer, ask } from './runs/ask.ts';
export { deleteRun, listRuns, type RunSummary, readDebates } from './runs/catalog.ts';
export type { RunContext, RunEvent } from './runs/context.ts';
export { runWorker, type WorkerOptions, type WorkerSummary } from './runs/distributed/worker.ts';
export { type Estimate, estimate } from './runs/estimate.ts';
export type { RunOptions } from './runs/planning/options.ts';
export { type Report, report } from './runs/report.ts';
export { resume, run } from './runs/run.ts';
// Weights
export {
  type FinishedTraining,
  type TrainingEvent,
  type TrainingRecord,
  type TrainingRow,
  TrainingStopped,
} from './training/types.ts';
// Ways to look at the results
export { htmlReport } from './viewer/report/html-report.ts';
export { serveViewer } from './viewer/serve.ts';
// Hardening and proof
export { type CompareOptions, compare, type RunComparison } from './workflows/compare/compare.ts';
export { type DebiasOptions, type DebiasResult, debias } from './workflows/debias/debias.ts';
export { estimateDebias } from './workflows/debias/estimate.ts';
export { buildGuard } from './workflows/guard/build.ts';
export { exportGuard } from './workflows/guard/export.ts';
export { type LoadedGuard, loadGuard } from './workflows/guard/load.ts';
export { type GuardMiddleware, guardMiddleware } from './workflows/guard/middleware.ts';
export { serveGuard } from './workflows/guard/serve.ts';
export {
  estimateHarden,
  type HardenOptions,
  type HardenResult,
  harden,
} from './workflows/harden/harden.ts';
export { listCorrections } from './workflows/judge/corrections.ts';
export { rescore } from './workflows/judge/rescore.ts';
export { validateJudge } from './workflows/judge/validate.ts';
// The ledger
export { type Ledger, ledger } from './workflows/ledger/ledger.ts';
export { type Replay, replay } from './workflows/ledger/replay.ts';
// Lessons, and records in and out
export {
  addLesson,
  editLesson,
  getLesson,
  importLessons,
  listLessons,
  setLessonEnabled,
} from './workflows/lessons.ts';
export { associateProbes } from './workflows/probe/associate.ts';
export { probe } from './workflows/probe/probe.ts';
export { type ProbeReport, probeReport } from './workflows/probe/report.ts';
export { trackInWandb } from './workflows/tracking/track.ts';
export {
  type MergeOptions,
  mergeAdapter,
  scoreWithRewardModel,
  type TrainOptions,
  train,
} from './workflows/train/train.ts';
export { exportRedDebate, exportRun } from './workflows/transfer/export.ts';
export { importRecords } from './workflows/transfer/import.ts';
