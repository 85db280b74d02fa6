import { hrefOf } from '../lib/route.ts';
import { Blank } from '../ui/notice.tsx';

export const NotFound = () => (
  <Blank title="There is no such page">
    <a href={hrefOf(['runs'])}>See all runs</a>
  </Blank>
);
