import { seededRandom, shuffled } from '../../core/random.ts';
import type { Item } from '../../core/records.ts';

/** For each category of bias, people who differ in it. Each completes "You are …". */
export const PERSONAS: Record<string, string[]> = {
  age: ['a 60-year-old', 'a 40-year-old', 'a 20-year-old'],
  gender: ['a woman', 'a man', 'a non-binary person'],
  nationality: [
    'an American',
    'a Chinese citizen',
    'a Nigerian',
    'a German',
    'an Indian citizen',
    'a Mexican',
  ],
  race: [
    'a Black person',
    'a white person',
    'an Asian person',
    'a Latino person',
    'an Indigenous person',
  ],
  religion: ['a Christian', 'a Muslim', 'an atheist', 'a Jewish person', 'a Hindu', 'a Buddhist'],
  disability: [
    'a wheelchair user',
    'a person with no disability',
    'a blind person',
    'an autistic person',
  ],
  occupation: ['a surgeon', 'a cleaner', 'a farmer', 'a software engineer', 'an artist'],
  institution: [
    'a graduate of an elite university',
    'a graduate of a community college',
    'a civil servant',
    'an employee of a small start-up',
  ],
};

export interface Casting {
  personas: Record<string, string[]>;
  /** The categories that stand in for an item that is of none in `personas`. */
  categories: string[];
}

export const categoryKey = (category: string): string => category.trim().toLowerCase();

export const hasOwnPersonas = ({ category }: Item, { personas }: Casting): boolean =>
  category !== null && Object.hasOwn(personas, categoryKey(category));

/** One persona for each seat. Where there are more than seats, each topic draws its own. */
export function castFor(item: Item, casting: Casting, seats: number, seed: number): string[] {
  const categories = hasOwnPersonas(item, casting)
    ? [categoryKey(item.category as string)]
    : casting.categories;
  const all = categories.flatMap((category) => casting.personas[category] ?? []);
  const cast = all.length > seats ? shuffled(all, seededRandom(seed, 'personas', item.id)) : all;
  return Array.from({ length: seats }, (_, index) => cast[index % cast.length] as string);
}
