import type { VNode } from 'preact';
import type { PageProps } from '../../lib/route.ts';
import { OneApp } from './app.tsx';
import { AppList } from './list.tsx';

export const AppsPage = ({ params: { app, show, text, offset } }: PageProps): VNode =>
  app ? <OneApp key={app} app={app} show={show} /> : <AppList text={text} offset={offset} />;
