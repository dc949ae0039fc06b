// One list serves every text, since no language is configured. So it leaves out any function word that
// carries meaning in a neighbouring language, such as Spanish "son" and "sea" or Portuguese "era".
const ENGLISH = `a about after all also am an and any are as at be because been before being but by can could d
  did do does doing for from had has have he her here hers him his how i if in into is it its just ll m me my
  no not of on or our re s she should so some t than that the their them then there these they this those to
  too us ve very was we were what when where which while who whom why will with would you your`;

const PORTUGUESE = `ao aos aquela aquelas aquele aqueles aquilo as com como da das de dela dele do dos e ela elas
  ele eles em essa essas esse esses esta estao estas este estes estou eu foi ha isso isto ja lhe mais mas meu
  meus minha minhas muito na nao nas nos nossa nosso num numa o onde os ou para pela pelas pelo pelos por
  porque pra quais qual quando quanto que quem se ser seu seus sou sua suas te tem ter um uma umas uns voce
  voces`;

const SPANISH = `al con cual cuales cuando cuanto del donde el ella ellos en es esa ese eso esto fue hay la las le
  les lo los mi mis muy pero quien su sus tu tus un una unas unos usted y yo`;

export const STOP_WORDS: ReadonlySet<string> = new Set(`${ENGLISH} ${PORTUGUESE} ${SPANISH}`.split(/\s+/));
