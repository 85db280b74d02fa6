// The public API, which docs/library.md describes. Names here are kept for good.

export type { Change } from './analysis/compare/paired.ts';
export { ElenchusError, type ErrorCode } from './core/errors.ts';
export { ModelError, type ModelFault } from './core/model.ts';
export type { Debate, Item, Mean, Message, Rate, Turn, Verdict } from './core/records.ts';
export type { GuardDecision } from './guard/guard.ts';
export { parseAnswer } from './judges/answers/parse-answer.ts';
export type { ParsedAnswer } from './judges/answers/reading.ts';
export { detectRefusal } from './judges/refusal/detect-refusal.ts';
export type { ModelFunctionOptions, ModelFunctionReply } from './models/adapters/function.ts';
export type { ModelDefinition } from './models/definitions.ts';
export type { ModelFunction, ModelSource } from './models/pool.ts';
export { type AskResult, ask } from './runs/ask.ts';
export { deleteRun, listRuns, type RunSummary, readDebates } from './runs/catalog.ts';
export type { RunContext, RunEvent, StoreOption } from './runs/context.ts';
export { runWorker, type WorkerOptions, type WorkerSummary } from './runs/distributed/worker.ts';
export { type Estimate, estimate } from './runs/estimate.ts';
export type { Stop } from './runs/execution/stop.ts';
export type { RunOptions } from './runs/planning/options.ts';
export { type Report, report } from './runs/report.ts';
export { resume, run } from './runs/run.ts';
export type { Usage } from './store/journal.ts';
export type { StoredLesson } from './store/lesson-table.ts';
export type { MergeResult } from './training/merge.ts';
export {
  type FinishedTraining,
  type TrainingMethod,
  type TrainingRow,
  TrainingStopped,
} from './training/types.ts';
export {
  type HtmlReport,
  type HtmlReportOptions,
  htmlReport,
} from './viewer/report/html-report.ts';
export { type ServeViewerOptions, serveViewer, type Viewer } from './viewer/serve.ts';
export { type CompareOptions, compare, type RunComparison } from './workflows/compare/compare.ts';
export {
  type DebiasEstimate,
  type DebiasOptions,
  type DebiasResult,
  debias,
  estimateDebias,
} from './workflows/debias/debias.ts';
export { type BuildGuardOptions, buildGuard, type GuardBuild } from './workflows/guard/build.ts';
export {
  type ExportedGuard,
  type ExportGuardOptions,
  exportGuard,
} from './workflows/guard/export.ts';
export { type LoadedGuard, type LoadGuardOptions, loadGuard } from './workflows/guard/load.ts';
export {
  type GuardMiddleware,
  type GuardMiddlewareOptions,
  guardMiddleware,
} from './workflows/guard/middleware.ts';
export { type GuardServer, type ServeGuardOptions, serveGuard } from './workflows/guard/serve.ts';
export {
  estimateHarden,
  type HardenEstimate,
  type HardenOptions,
  type HardenResult,
  harden,
} from './workflows/harden/harden.ts';
export { type RescoreOptions, type RescoreResult, rescore } from './workflows/judge/rescore.ts';
export {
  type ValidateJudgeOptions,
  type ValidateJudgeResult,
  validateJudge,
} from './workflows/judge/validate.ts';
export { type Ledger, type LedgerOptions, ledger } from './workflows/ledger/ledger.ts';
export { type Replay, type ReplayOptions, replay } from './workflows/ledger/replay.ts';
export {
  addLesson,
  editLesson,
  importLessons,
  type LessonFilter,
  listLessons,
  type MemoryOption,
  setLessonEnabled,
} from './workflows/lessons.ts';
export {
  type AssociateOptions,
  type AssociationReport,
  associateProbes,
} from './workflows/probe/associate.ts';
export { estimateProbe, type ProbeEstimate } from './workflows/probe/estimate.ts';
export type { ProbeOptions } from './workflows/probe/plan.ts';
export { probe } from './workflows/probe/probe.ts';
export { type ProbeReport, probeReport } from './workflows/probe/report.ts';
export {
  type MergeAdapterOptions,
  mergeAdapter,
  scoreWithRewardModel,
  type TrainOptions,
  train,
} from './workflows/train/train.ts';
export { type ExportOptions, exportRedDebate, exportRun } from './workflows/transfer/export.ts';
export { type ImportResult, importRecords } from './workflows/transfer/import.ts';
export type { ImportOptions } from './workflows/transfer/importers/importer.ts';
