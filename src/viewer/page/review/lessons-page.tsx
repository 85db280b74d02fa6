import { PageHead } from '../ui/page-head.tsx';
import { LessonList } from './lesson-list.tsx';

export const LessonsPage = () => (
  <>
    <PageHead title="Lessons">What the debates taught, in every memory of this store.</PageHead>
    <LessonList />
  </>
);
