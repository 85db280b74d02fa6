import { useEffect, useRef, useState } from 'react';
import { useRoute } from '../lib/route.ts';
import { refresh, source } from '../lib/source.ts';
import { Asked } from '../ui/asked.tsx';
import { Notice } from '../ui/notice.tsx';
import { Boundary } from './boundary.tsx';
import { FileNotice } from './file-notice.tsx';
import { Masthead } from './masthead.tsx';
import { OverviewContext } from './overview.ts';
import { Routes } from './routes.tsx';

function useLiveConnection(): boolean {
  const [isConnected, setConnected] = useState(true);
  useEffect(
    () =>
      source.watch((state) => {
        setConnected(state.isConnected);
        if (state.isConnected) refresh();
      }),
    [],
  );
  return isConnected;
}

/** A new view starts at its top, for the eye and for the keyboard. */
function useFreshStart() {
  const main = useRef<HTMLElement>(null);
  const { path, query } = useRoute();
  const place = JSON.stringify([path, query.offset]);
  const last = useRef(place);
  useEffect(() => {
    if (last.current === place) return;
    last.current = place;
    scrollTo(0, 0);
    if (!document.activeElement?.matches('input, select')) {
      main.current?.focus({ preventScroll: true });
    }
  }, [place]);
  return main;
}

export function App() {
  const isConnected = useLiveConnection();
  const main = useFreshStart();
  return (
    <>
      <Masthead />
      <main ref={main} className="stack" tabIndex={-1}>
        {!isConnected && (
          <Notice tone="bad">
            The viewer has stopped answering, so this may be out of date. It will catch up when{' '}
            <code>elenchus view</code> and its store are running again.
          </Notice>
        )}
        <Asked name="overview" question={{}}>
          {(overview) => (
            <OverviewContext value={overview}>
              {overview.file && <FileNotice file={overview.file} />}
              <Boundary>
                <Routes />
              </Boundary>
            </OverviewContext>
          )}
        </Asked>
      </main>
    </>
  );
}
