const PATHS = {
  check: 'M3 8.5l3.2 3.2L13 4.5',
  cross: 'M4 4l8 8M12 4l-8 8',
  dash: 'M4 8h8',
  question: 'M5.5 5.5a2.5 2.5 0 1 1 3.8 2.1C8.5 8.1 8 8.6 8 9.5M8 13v.01',
  alert: 'M8 2L1.5 13.5h13zM8 6.8v2.4M8 11.4v.01',
  info: 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 0 0 0-13M8 7.8V11M8 5v.01',
  up: 'M8 13V3M4 7l4-4l4 4',
  down: 'M8 3v10M4 9l4 4l4-4',
  left: 'M10 3L5 8l5 5',
  right: 'M6 3l5 5l-5 5',
  play: 'M5 3l8 5l-8 5z',
  contrast: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M10.5 3v10',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
