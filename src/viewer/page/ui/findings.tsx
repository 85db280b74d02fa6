import { Text } from './text.tsx';

/** What a study's figures do and do not show, in its own sentences. */
export const Findings = ({ findings }: { findings: string[] }) => (
  <ul className="stack tight findings">
    {findings.map((finding) => (
      <li key={finding}>
        <Text>{finding}</Text>
      </li>
    ))}
  </ul>
);
