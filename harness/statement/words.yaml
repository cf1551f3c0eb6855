# The fixed words of a statement, by language. The translations are model-written.
# The English words of a predicate are in its own file. `words.py` explains the rest.

en:
  input: Input|Input format|Input specification
  output: Output|Output format|Output specification
  constraints: Constraints|Limits|Restrictions
  subtasks: Subtasks|Scoring|Grading|Points
  samples: Sample|Samples|Example|Examples
  notes: Notes|Note|Explanation|Explanations|Sample explanation|Explanation of the sample|Explanation of samples|Hint|Hints
  time: Time limit
  memory: Memory limit
  subtask: Subtask
  points: Points
  further: Further constraints
  none: None
  includes: Includes
  requires: Requires
  by_test: by test
  judge: Judge
  program: Your program
  pass: Run
  passes: Runs on each test
  submission: Submit
  outputs: an output file for each input
  stated: See the text
  or: or
  and: and
  alphabet: "{s} has only the characters {letters}"
  banned: "{s} has none of the characters {letters}"
  matches: "{s} matches the regular expression {pattern}"
  mismatches: "{s} does not match the regular expression {pattern}"
  decimals: the number of decimals of {x}
  lines: the number of {tag} lines
  line: the line starts with {tag}
  count: the number of places where {x}
  any: "{x} for some {j}"
  total: the sum of {x} over the whole input
  overall: summed over the whole input
  at_most: "{x} is at most {y}"
  at_least: "{x} is at least {y}"
  exactly: "{x} is {y}"

ar:
  input: الإدخال|المدخلات|الدخل
  output: الإخراج|المخرجات|الخرج
  constraints: القيود
  subtasks: المسائل الجزئية|التقييم
  samples: مثال|أمثلة
  notes: ملاحظات|الشرح
  time: الحد الزمني
  memory: حد الذاكرة
  subtask: المسألة الجزئية
  points: النقاط
  further: قيود إضافية
  none: لا يوجد
  includes: تتضمن
  requires: تتطلب
  by_test: لكل اختبار
  judge: المصحح
  program: برنامجك
  pass: التشغيل
  passes: مرات التشغيل لكل اختبار
  submission: التسليم
  outputs: ملف إخراج لكل إدخال
  stated: انظر النص
  or: أو
  and: و
  alphabet: "{s} تتكون فقط من المحارف {letters}"
  banned: "{s} لا تحتوي على أي من المحارف {letters}"
  matches: "{s} تطابق التعبير النمطي {pattern}"
  mismatches: "{s} لا تطابق التعبير النمطي {pattern}"
  decimals: عدد المنازل العشرية في {x}
  lines: عدد الأسطر من النوع {tag}
  line: يبدأ السطر بالرمز {tag}
  count: عدد المواضع التي فيها {x}
  any: "{x} لقيمة ما لـ {j}"
  total: مجموع {x} في الإدخال كله
  overall: المجموع في الإدخال كله
  at_most: "{x} لا يزيد على {y}"
  at_least: "{x} لا يقل عن {y}"
  exactly: "{x} يساوي {y}"
  distinct: قيم {a} كلها مختلفة
  distinct2: الصفوف ({x}, {y}) كلها مختلفة
  sorted: قيم {a} مرتبة ترتيبًا غير تنازلي
  permutation: "{p} تبديلة"
  tree: الحواف ({u}, {v}) تشكل شجرة من {n} رأسًا
  tree2: "{parent} تعطي الآباء في شجرة من {n} رأسًا"
  connected: الحواف ({u}, {v}) تصل بين جميع الرؤوس وعددها {n}
  simple: ليس بين الحواف ({u}, {v}) حلقة أو حافة مكررة
  path: الحواف ({u}, {v}) تشكل مسارًا من {n} رأسًا
  forest: الحواف ({u}, {v}) تشكل غابة من {n} رأسًا
  dag: الحواف من {u} إلى {v} لا تشكل أي دورة
  bipartite: الحواف ({u}, {v}) تشكل بيانًا ثنائي التجزئة من {n} رأسًا
  cliques: الحواف ({u}, {v}) تقسم الرؤوس الـ {n} إلى بيانات تامة منفصلة
  unicyclic: الحواف ({u}, {v}) تشكل دورة واحدة بالضبط في كل مركبة من الرؤوس الـ {n}
  degree: أكبر عدد من الحواف ({u}, {v}) عند رأس واحد
  reaches: الحواف من {u} إلى {v} توصل من الرأس {s} إلى الرأس {t}
  convex: النقاط ({x}, {y}) تشكل بهذا الترتيب مضلعًا محدبًا تمامًا
  polygon: النقاط ({x}, {y}) تشكل بهذا الترتيب مضلعًا بسيطًا
  general: لا تقع ثلاث من النقاط ({x}, {y}) على استقامة واحدة
  prime: "{p} عدد أولي"
  gcd: القاسم المشترك الأكبر للعددين {a} و {b}
  gcd2: القاسم المشترك الأكبر لجميع قيم {a}
  kinds: عدد القيم المختلفة في {a}
  brackets: "{s} متتالية أقواس متوازنة"
  occurrences: عدد مرات ظهور {t} في {s}
  present: كل {y} يزيل {x} أُضيف سابقًا ولم يُزل بعد

bg:
  input: Вход
  output: Изход
  constraints: Ограничения
  subtasks: Подзадачи|Оценяване
  samples: Пример|Примери
  notes: Забележки|Обяснение|Пояснение
  time: Ограничение за време
  memory: Ограничение за памет
  subtask: Подзадача
  points: Точки
  further: Допълнителни ограничения
  none: Няма
  includes: Включва
  requires: Изисква
  by_test: по тестове
  judge: Жури
  program: Вашата програма
  pass: Изпълнение
  passes: Изпълнения на всеки тест
  submission: Предава се
  outputs: изходен файл за всеки вход
  stated: Вижте условието
  or: или
  and: и

cs:
  input: Vstup|Formát vstupu
  output: Výstup|Formát výstupu
  constraints: Omezení
  subtasks: Podúlohy|Bodování
  samples: Příklad|Příklady
  notes: Poznámky|Vysvětlení
  time: Časový limit
  memory: Paměťový limit
  subtask: Podúloha
  points: Body
  further: Další omezení
  none: Žádná
  includes: Zahrnuje
  requires: Vyžaduje
  by_test: po testech
  judge: Vyhodnocovač
  program: Váš program
  pass: Běh
  passes: Běhů na každém testu
  submission: Odevzdává se
  outputs: výstupní soubor pro každý vstup
  stated: Viz text
  or: nebo
  and: a

da:
  input: Inddata|Indlæsning
  output: Uddata|Udskrift
  constraints: Begrænsninger
  subtasks: Delopgaver|Pointgivning
  samples: Eksempel|Eksempler
  notes: Bemærkninger|Forklaring
  time: Tidsgrænse
  memory: Hukommelsesgrænse
  subtask: Delopgave
  points: Point
  further: Yderligere begrænsninger
  none: Ingen
  includes: Omfatter
  requires: Kræver
  by_test: pr. test
  judge: Dommer
  program: Dit program
  pass: Kørsel
  passes: Kørsler pr. test
  submission: Aflever
  outputs: en uddatafil for hver inddatafil
  stated: Se teksten
  or: eller
  and: og

de:
  input: Eingabe
  output: Ausgabe
  constraints: Beschränkungen|Einschränkungen
  subtasks: Teilaufgaben|Bewertung
  samples: Beispiel|Beispiele
  notes: Hinweise|Hinweis|Erklärung
  time: Zeitlimit
  memory: Speicherlimit
  subtask: Teilaufgabe
  points: Punkte
  further: Weitere Beschränkungen
  none: Keine
  includes: Enthält
  requires: Setzt voraus
  by_test: je Test
  judge: Jury
  program: Dein Programm
  pass: Lauf
  passes: Läufe je Test
  submission: Abgabe
  outputs: eine Ausgabedatei je Eingabe
  stated: Siehe Text
  or: oder
  and: und
  alphabet: "{s} enthält nur die Zeichen {letters}"
  banned: "{s} enthält keines der Zeichen {letters}"
  matches: "{s} passt auf den regulären Ausdruck {pattern}"
  mismatches: "{s} passt nicht auf den regulären Ausdruck {pattern}"
  decimals: die Anzahl der Nachkommastellen von {x}
  lines: die Anzahl der Zeilen vom Typ {tag}
  line: die Zeile beginnt mit {tag}
  count: die Anzahl der Stellen mit {x}
  any: "{x} für ein {j}"
  total: die Summe von {x} über die ganze Eingabe
  overall: summiert über die ganze Eingabe
  at_most: "{x} ist höchstens {y}"
  at_least: "{x} ist mindestens {y}"
  exactly: "{x} ist {y}"
  distinct: die Werte von {a} sind paarweise verschieden
  distinct2: die Tupel ({x}, {y}) sind paarweise verschieden
  sorted: die Werte von {a} sind nicht absteigend sortiert
  permutation: "{p} ist eine Permutation"
  tree: die Kanten ({u}, {v}) bilden einen Baum mit {n} Knoten
  tree2: "{parent} nennt die Elternknoten in einem Baum mit {n} Knoten"
  connected: die Kanten ({u}, {v}) verbinden alle {n} Knoten
  simple: keine Kante ({u}, {v}) ist eine Schleife oder kommt doppelt vor
  path: die Kanten ({u}, {v}) bilden einen Pfad durch {n} Knoten
  forest: die Kanten ({u}, {v}) bilden einen Wald mit {n} Knoten
  dag: die Kanten von {u} nach {v} bilden keinen Zyklus unter den {n} Knoten
  bipartite: die Kanten ({u}, {v}) bilden einen bipartiten Graphen mit {n} Knoten
  cliques: die Kanten ({u}, {v}) teilen die {n} Knoten in getrennte vollständige Graphen
  unicyclic: die Kanten ({u}, {v}) bilden in jeder Komponente der {n} Knoten genau einen Kreis
  degree: die größte Anzahl von Kanten ({u}, {v}) an einem Knoten
  reaches: die Kanten von {u} nach {v} führen von Knoten {s} zu Knoten {t}
  convex: die Punkte ({x}, {y}) bilden in dieser Reihenfolge ein streng konvexes Polygon
  polygon: die Punkte ({x}, {y}) bilden in dieser Reihenfolge ein einfaches Polygon
  general: keine drei der Punkte ({x}, {y}) liegen auf einer Geraden
  prime: "{p} ist eine Primzahl"
  gcd: der größte gemeinsame Teiler von {a} und {b}
  gcd2: der größte gemeinsame Teiler aller Werte von {a}
  kinds: die Anzahl verschiedener Werte von {a}
  brackets: "{s} ist eine korrekte Klammerfolge"
  occurrences: die Anzahl der Vorkommen von {t} in {s}
  present: jedes {y} entfernt ein {x}, das zuvor hinzugefügt und noch nicht entfernt wurde

el:
  input: Είσοδος|Δεδομένα εισόδου
  output: Έξοδος|Δεδομένα εξόδου
  constraints: Περιορισμοί
  subtasks: Υποπροβλήματα|Βαθμολογία
  samples: Παράδειγμα|Παραδείγματα
  notes: Σημειώσεις|Εξήγηση
  time: Όριο χρόνου
  memory: Όριο μνήμης
  subtask: Υποπρόβλημα
  points: Βαθμοί
  further: Επιπλέον περιορισμοί
  none: Κανένας
  includes: Περιλαμβάνει
  requires: Απαιτεί
  by_test: ανά τεστ
  judge: Κριτής
  program: Το πρόγραμμά σας
  pass: Εκτέλεση
  passes: Εκτελέσεις ανά τεστ
  submission: Υποβολή
  outputs: ένα αρχείο εξόδου για κάθε είσοδο
  stated: Βλ. το κείμενο
  or: ή
  and: και

es:
  input: Entrada
  output: Salida
  constraints: Restricciones|Límites
  subtasks: Subtareas|Puntuación
  samples: Ejemplo|Ejemplos
  notes: Notas|Nota|Explicación
  time: Límite de tiempo
  memory: Límite de memoria
  subtask: Subtarea
  points: Puntos
  further: Restricciones adicionales
  none: Ninguna
  includes: Incluye
  requires: Requiere
  by_test: por caso
  judge: Juez
  program: Tu programa
  pass: Ejecución
  passes: Ejecuciones por caso
  submission: Se entrega
  outputs: un archivo de salida por cada entrada
  stated: Véase el texto
  or: o
  and: y
  alphabet: "{s} solo tiene los caracteres {letters}"
  banned: "{s} no tiene ninguno de los caracteres {letters}"
  matches: "{s} cumple la expresión regular {pattern}"
  mismatches: "{s} no cumple la expresión regular {pattern}"
  decimals: el número de decimales de {x}
  lines: el número de líneas de tipo {tag}
  line: la línea empieza por {tag}
  count: el número de posiciones donde {x}
  any: "{x} para algún {j}"
  total: la suma de {x} en toda la entrada
  overall: sumando en toda la entrada
  at_most: "{x} es como máximo {y}"
  at_least: "{x} es al menos {y}"
  exactly: "{x} es {y}"
  distinct: los valores de {a} son todos distintos
  distinct2: las tuplas ({x}, {y}) son todas distintas
  sorted: los valores de {a} están en orden no decreciente
  permutation: "{p} es una permutación"
  tree: las aristas ({u}, {v}) forman un árbol de {n} vértices
  tree2: "{parent} da los padres en un árbol de {n} vértices"
  connected: las aristas ({u}, {v}) conectan los {n} vértices
  simple: ninguna arista ({u}, {v}) es un lazo ni se repite
  path: las aristas ({u}, {v}) forman un camino de {n} vértices
  forest: las aristas ({u}, {v}) forman un bosque de {n} vértices
  dag: las aristas de {u} a {v} no forman ningún ciclo entre los {n} vértices
  bipartite: las aristas ({u}, {v}) forman un grafo bipartito de {n} vértices
  cliques: las aristas ({u}, {v}) dividen los {n} vértices en grafos completos disjuntos
  unicyclic: las aristas ({u}, {v}) forman exactamente un ciclo en cada componente de los {n} vértices
  degree: el mayor número de aristas ({u}, {v}) en un vértice
  reaches: las aristas de {u} a {v} llevan del vértice {s} al vértice {t}
  convex: los puntos ({x}, {y}) forman, en este orden, un polígono estrictamente convexo
  polygon: los puntos ({x}, {y}) forman, en este orden, un polígono simple
  general: no hay tres puntos ({x}, {y}) alineados
  prime: "{p} es primo"
  gcd: el máximo común divisor de {a} y {b}
  gcd2: el máximo común divisor de todos los valores de {a}
  kinds: el número de valores distintos de {a}
  brackets: "{s} es una secuencia equilibrada de paréntesis"
  occurrences: el número de apariciones de {t} en {s}
  present: cada {y} quita un {x} añadido antes y aún no quitado

fa:
  input: ورودی
  output: خروجی
  constraints: محدودیت‌ها
  subtasks: زیرمسئله‌ها|امتیازدهی
  samples: نمونه|نمونه‌ها|مثال
  notes: توضیحات|توضیح
  time: محدودیت زمان
  memory: محدودیت حافظه
  subtask: زیرمسئله
  points: امتیاز
  further: محدودیت‌های اضافی
  none: ندارد
  includes: شامل
  requires: پیش‌نیاز
  by_test: برای هر تست
  judge: داور
  program: برنامه شما
  pass: اجرا
  passes: تعداد اجرا در هر تست
  submission: ارسال
  outputs: یک فایل خروجی برای هر ورودی
  stated: متن را ببینید
  or: یا
  and: و
  alphabet: "{s} فقط از نویسه‌های {letters} تشکیل شده است"
  banned: "{s} هیچ‌یک از نویسه‌های {letters} را ندارد"
  matches: "{s} با عبارت منظم {pattern} مطابقت دارد"
  mismatches: "{s} با عبارت منظم {pattern} مطابقت ندارد"
  decimals: تعداد رقم‌های اعشار {x}
  lines: تعداد خط‌های نوع {tag}
  line: خط با {tag} شروع می‌شود
  count: تعداد جاهایی که {x}
  any: "{x} برای دست‌کم یک {j}"
  total: مجموع {x} در کل ورودی
  overall: مجموع در کل ورودی
  at_most: "{x} حداکثر {y} است"
  at_least: "{x} حداقل {y} است"
  exactly: "{x} برابر {y} است"
  distinct: همه مقدارهای {a} متمایزند
  distinct2: همه چندتایی‌های ({x}, {y}) متمایزند
  sorted: مقدارهای {a} نانزولی‌اند
  permutation: "{p} یک جایگشت است"
  tree: یال‌های ({u}, {v}) درختی با {n} رأس می‌سازند
  tree2: "{parent} پدرها را در درختی با {n} رأس می‌دهد"
  connected: یال‌های ({u}, {v}) هر {n} رأس را همبند می‌کنند
  simple: هیچ یال ({u}, {v}) طوقه یا تکراری نیست
  path: یال‌های ({u}, {v}) مسیری با {n} رأس می‌سازند
  forest: یال‌های ({u}, {v}) جنگلی با {n} رأس می‌سازند
  dag: یال‌های از {u} به {v} هیچ دوری نمی‌سازند
  bipartite: یال‌های ({u}, {v}) گرافی دوبخشی با {n} رأس می‌سازند
  cliques: یال‌های ({u}, {v}) این {n} رأس را به گراف‌های کامل مجزا تقسیم می‌کنند
  unicyclic: یال‌های ({u}, {v}) در هر مؤلفه از {n} رأس دقیقاً یک دور می‌سازند
  degree: بیشترین تعداد یال‌های ({u}, {v}) در یک رأس
  reaches: با یال‌های از {u} به {v} می‌توان از رأس {s} به رأس {t} رسید
  convex: نقطه‌های ({x}, {y}) به همین ترتیب چندضلعی اکیداً محدبی می‌سازند
  polygon: نقطه‌های ({x}, {y}) به همین ترتیب چندضلعی ساده‌ای می‌سازند
  general: هیچ سه نقطه ({x}, {y}) هم‌خط نیستند
  prime: "{p} عدد اول است"
  gcd: بزرگ‌ترین مقسوم‌علیه مشترک {a} و {b}
  gcd2: بزرگ‌ترین مقسوم‌علیه مشترک همه مقدارهای {a}
  kinds: تعداد مقدارهای متمایز {a}
  brackets: "{s} یک پرانتزگذاری معتبر است"
  occurrences: تعداد تکرارهای {t} در {s}
  present: هر {y} یک {x} را که پیش‌تر اضافه شده و هنوز مانده است برمی‌دارد

fi:
  input: Syöte
  output: Tuloste
  constraints: Rajat|Rajoitukset
  subtasks: Osatehtävät|Pisteytys
  samples: Esimerkki|Esimerkit
  notes: Huomautukset|Selitys
  time: Aikaraja
  memory: Muistiraja
  subtask: Osatehtävä
  points: Pisteet
  further: Lisärajoitukset
  none: Ei ole
  includes: Sisältää
  requires: Edellyttää
  by_test: testeittäin
  judge: Arvostelija
  program: Ohjelmasi
  pass: Suoritus
  passes: Suorituksia testiä kohden
  submission: Palautetaan
  outputs: tulostiedosto jokaiselle syötteelle
  stated: Katso teksti
  or: tai
  and: ja

fr:
  input: Entrée
  output: Sortie
  constraints: Contraintes
  subtasks: Sous-tâches|Barème
  samples: Exemple|Exemples
  notes: Remarques|Remarque|Explication
  time: Limite de temps
  memory: Limite de mémoire
  subtask: Sous-tâche
  points: Points
  further: Contraintes supplémentaires
  none: Aucune
  includes: Inclut
  requires: Requiert
  by_test: par test
  judge: Juge
  program: Votre programme
  pass: Exécution
  passes: Exécutions par test
  submission: À soumettre
  outputs: un fichier de sortie par entrée
  stated: Voir le texte
  or: ou
  and: et
  alphabet: "{s} ne contient que les caractères {letters}"
  banned: "{s} ne contient aucun des caractères {letters}"
  matches: "{s} correspond à l’expression régulière {pattern}"
  mismatches: "{s} ne correspond pas à l’expression régulière {pattern}"
  decimals: le nombre de décimales de {x}
  lines: le nombre de lignes de type {tag}
  line: la ligne commence par {tag}
  count: le nombre de positions où {x}
  any: "{x} pour au moins un {j}"
  total: la somme des {x} sur toute l’entrée
  overall: somme sur toute l’entrée
  at_most: "{x} vaut au plus {y}"
  at_least: "{x} vaut au moins {y}"
  exactly: "{x} vaut {y}"
  distinct: les valeurs de {a} sont toutes distinctes
  distinct2: les uplets ({x}, {y}) sont tous distincts
  sorted: les valeurs de {a} sont croissantes au sens large
  permutation: "{p} est une permutation"
  tree: les arêtes ({u}, {v}) forment un arbre à {n} sommets
  tree2: "{parent} donne les parents dans un arbre à {n} sommets"
  connected: les arêtes ({u}, {v}) relient les {n} sommets
  simple: aucune arête ({u}, {v}) n’est une boucle ni n’apparaît deux fois
  path: les arêtes ({u}, {v}) forment un chemin de {n} sommets
  forest: les arêtes ({u}, {v}) forment une forêt à {n} sommets
  dag: les arcs de {u} vers {v} ne forment aucun cycle parmi les {n} sommets
  bipartite: les arêtes ({u}, {v}) forment un graphe biparti à {n} sommets
  cliques: les arêtes ({u}, {v}) répartissent les {n} sommets en graphes complets disjoints
  unicyclic: les arêtes ({u}, {v}) forment exactement un cycle dans chaque composante des {n} sommets
  degree: le plus grand nombre d’arêtes ({u}, {v}) en un sommet
  reaches: les arcs de {u} vers {v} mènent du sommet {s} au sommet {t}
  convex: les points ({x}, {y}) forment, dans cet ordre, un polygone strictement convexe
  polygon: les points ({x}, {y}) forment, dans cet ordre, un polygone simple
  general: trois des points ({x}, {y}) ne sont jamais alignés
  prime: "{p} est premier"
  gcd: le PGCD de {a} et {b}
  gcd2: le PGCD de toutes les valeurs de {a}
  kinds: le nombre de valeurs distinctes de {a}
  brackets: "{s} est bien parenthésée"
  occurrences: le nombre d'occurrences de {t} dans {s}
  present: chaque {y} retire un {x} ajouté auparavant et pas encore retiré

he:
  input: קלט
  output: פלט
  constraints: אילוצים|מגבלות
  subtasks: תתי־משימות|ניקוד
  samples: דוגמה|דוגמאות
  notes: הערות|הסבר
  time: מגבלת זמן
  memory: מגבלת זיכרון
  subtask: תת־משימה
  points: נקודות
  further: אילוצים נוספים
  none: אין
  includes: כוללת
  requires: דורשת
  by_test: לכל בדיקה
  judge: השופט
  program: התוכנית שלך
  pass: הרצה
  passes: הרצות בכל בדיקה
  submission: הגשה
  outputs: קובץ פלט לכל קלט
  stated: ראו בטקסט
  or: או
  and: וגם
  alphabet: "{s} מכילה רק את התווים {letters}"
  banned: "{s} אינה מכילה אף אחד מהתווים {letters}"
  matches: "{s} מתאימה לביטוי הרגולרי {pattern}"
  mismatches: "{s} אינה מתאימה לביטוי הרגולרי {pattern}"
  decimals: מספר הספרות אחרי הנקודה של {x}
  lines: מספר השורות מסוג {tag}
  line: השורה מתחילה בסימן {tag}
  count: מספר המקומות שבהם {x}
  any: "{x} עבור {j} כלשהו"
  total: הסכום של {x} בכל הקלט
  overall: סכום על כל הקלט
  at_most: "{x} הוא לכל היותר {y}"
  at_least: "{x} הוא לפחות {y}"
  exactly: "{x} הוא {y}"
  distinct: כל ערכי {a} שונים זה מזה
  distinct2: כל הצירופים ({x}, {y}) שונים זה מזה
  sorted: ערכי {a} ממוינים בסדר לא יורד
  permutation: "{p} היא תמורה"
  tree: הקשתות ({u}, {v}) יוצרות עץ עם {n} צמתים
  tree2: "{parent} מפרט את ההורים בעץ עם {n} צמתים"
  connected: הקשתות ({u}, {v}) מחברות את כל {n} הצמתים
  simple: אף קשת ({u}, {v}) אינה לולאה ואינה מופיעה פעמיים
  path: הקשתות ({u}, {v}) יוצרות מסלול עם {n} צמתים
  forest: הקשתות ({u}, {v}) יוצרות יער עם {n} צמתים
  dag: הקשתות מן {u} אל {v} אינן יוצרות מעגל
  bipartite: הקשתות ({u}, {v}) יוצרות גרף דו־צדדי עם {n} צמתים
  cliques: הקשתות ({u}, {v}) מחלקות את {n} הצמתים לגרפים שלמים זרים
  unicyclic: הקשתות ({u}, {v}) יוצרות בדיוק מעגל אחד בכל רכיב של {n} הצמתים
  degree: המספר המרבי של קשתות ({u}, {v}) בצומת אחד
  reaches: הקשתות מן {u} אל {v} מובילות מצומת {s} לצומת {t}
  convex: הנקודות ({x}, {y}) יוצרות בסדר זה מצולע קמור ממש
  polygon: הנקודות ({x}, {y}) יוצרות בסדר זה מצולע פשוט
  general: אין שלוש נקודות ({x}, {y}) על ישר אחד
  prime: "{p} ראשוני"
  gcd: המחלק המשותף המרבי של {a} ושל {b}
  gcd2: המחלק המשותף המרבי של כל ערכי {a}
  kinds: מספר הערכים השונים של {a}
  brackets: "{s} היא סדרת סוגריים מאוזנת"
  occurrences: מספר המופעים של {t} בתוך {s}
  present: כל {y} מסיר {x} שנוסף קודם וטרם הוסר

hi:
  input: इनपुट
  output: आउटपुट
  constraints: सीमाएँ
  subtasks: उपकार्य
  samples: उदाहरण
  notes: टिप्पणियाँ|व्याख्या
  time: समय सीमा
  memory: मेमोरी सीमा
  subtask: उपकार्य
  points: अंक
  further: अतिरिक्त सीमाएँ
  none: कोई नहीं
  includes: शामिल
  requires: आवश्यक
  by_test: प्रति टेस्ट
  judge: जज
  program: आपका प्रोग्राम
  pass: रन
  passes: प्रति टेस्ट रन
  submission: जमा करें
  outputs: हर इनपुट के लिए एक आउटपुट फ़ाइल
  stated: विवरण देखें
  or: या
  and: और

hr:
  input: Ulazni podaci|Ulaz
  output: Izlazni podaci|Izlaz
  constraints: Ograničenja
  subtasks: Podzadaci|Bodovanje
  samples: Primjer|Primjeri|Probni primjeri
  notes: Napomene|Pojašnjenje
  time: Vremensko ograničenje
  memory: Memorijsko ograničenje
  subtask: Podzadatak
  points: Bodovi
  further: Dodatna ograničenja
  none: Nema
  includes: Uključuje
  requires: Zahtijeva
  by_test: po testu
  judge: Ocjenjivač
  program: Vaš program
  pass: Pokretanje
  passes: Pokretanja po testu
  submission: Predaje se
  outputs: izlazna datoteka za svaki ulaz
  stated: Vidi tekst
  or: ili
  and: i

hu:
  input: Bemenet
  output: Kimenet
  constraints: Korlátok
  subtasks: Részfeladatok|Pontozás
  samples: Példa|Példák
  notes: Megjegyzések|Magyarázat
  time: Időlimit
  memory: Memórialimit
  subtask: Részfeladat
  points: Pontszám
  further: További korlátok
  none: Nincs
  includes: Tartalmazza
  requires: Előfeltétel
  by_test: tesztenként
  judge: Értékelő
  program: A programod
  pass: Futás
  passes: Futások tesztenként
  submission: Beküldendő
  outputs: minden bemenethez egy kimeneti fájl
  stated: Lásd a szöveget
  or: vagy
  and: és

id:
  input: Masukan|Format masukan
  output: Keluaran|Format keluaran
  constraints: Batasan
  subtasks: Subsoal|Penilaian
  samples: Contoh
  notes: Catatan|Penjelasan
  time: Batas waktu
  memory: Batas memori
  subtask: Subsoal
  points: Poin
  further: Batasan tambahan
  none: Tidak ada
  includes: Mencakup
  requires: Memerlukan
  by_test: per kasus uji
  judge: Juri
  program: Program Anda
  pass: Eksekusi
  passes: Eksekusi per kasus uji
  submission: Kumpulkan
  outputs: satu berkas keluaran untuk tiap masukan
  stated: Lihat teks
  or: atau
  and: dan

it:
  input: Dati di input
  output: Dati di output
  constraints: Assunzioni|Vincoli
  subtasks: Subtask|Assegnazione del punteggio
  samples: Esempio|Esempi
  notes: Note|Spiegazione
  time: Limite di tempo
  memory: Limite di memoria
  subtask: Subtask
  points: Punti
  further: Ulteriori vincoli
  none: Nessuno
  includes: Include
  requires: Richiede
  by_test: per caso di test
  judge: Correttore
  program: Il tuo programma
  pass: Esecuzione
  passes: Esecuzioni per caso di test
  submission: Da inviare
  outputs: un file di output per ogni input
  stated: Vedi il testo
  or: oppure
  and: e
  alphabet: "{s} contiene solo i caratteri {letters}"
  banned: "{s} non contiene nessuno dei caratteri {letters}"
  matches: "{s} rispetta l’espressione regolare {pattern}"
  mismatches: "{s} non rispetta l’espressione regolare {pattern}"
  decimals: il numero di cifre decimali di {x}
  lines: il numero di righe di tipo {tag}
  line: la riga inizia con {tag}
  count: il numero di posizioni in cui {x}
  any: "{x} per qualche {j}"
  total: la somma di {x} su tutto l’input
  overall: sommando su tutto l’input
  at_most: "{x} è al massimo {y}"
  at_least: "{x} è almeno {y}"
  exactly: "{x} è {y}"
  distinct: i valori di {a} sono tutti distinti
  distinct2: le tuple ({x}, {y}) sono tutte distinte
  sorted: i valori di {a} sono in ordine non decrescente
  permutation: "{p} è una permutazione"
  tree: gli archi ({u}, {v}) formano un albero di {n} nodi
  tree2: "{parent} elenca i padri in un albero di {n} nodi"
  connected: gli archi ({u}, {v}) connettono tutti gli {n} nodi
  simple: nessun arco ({u}, {v}) è un cappio o compare due volte
  path: gli archi ({u}, {v}) formano un cammino di {n} nodi
  forest: gli archi ({u}, {v}) formano una foresta di {n} nodi
  dag: gli archi da {u} a {v} non formano cicli tra gli {n} nodi
  bipartite: gli archi ({u}, {v}) formano un grafo bipartito di {n} nodi
  cliques: gli archi ({u}, {v}) dividono gli {n} nodi in grafi completi disgiunti
  unicyclic: gli archi ({u}, {v}) formano esattamente un ciclo in ogni componente degli {n} nodi
  degree: il massimo numero di archi ({u}, {v}) in un nodo
  reaches: gli archi da {u} a {v} portano dal nodo {s} al nodo {t}
  convex: i punti ({x}, {y}) formano, in quest’ordine, un poligono strettamente convesso
  polygon: i punti ({x}, {y}) formano, in quest’ordine, un poligono semplice
  general: non ci sono tre punti ({x}, {y}) allineati
  prime: "{p} è primo"
  gcd: il massimo comun divisore di {a} e {b}
  gcd2: il massimo comun divisore di tutti i valori di {a}
  kinds: il numero di valori distinti di {a}
  brackets: "{s} è una sequenza di parentesi bilanciata"
  occurrences: il numero di occorrenze di {t} in {s}
  present: ogni {y} toglie un {x} aggiunto prima e non ancora tolto

ja:
  input: 入力
  output: 出力
  constraints: 制約
  subtasks: 小課題|配点
  samples: 入出力例|例
  notes: 注意|説明|解説
  time: 実行時間制限
  memory: メモリ制限
  subtask: 小課題
  points: 配点
  further: 追加の制約
  none: なし
  includes: 含む小課題
  requires: 前提
  by_test: テストごと
  judge: ジャッジ
  program: あなたのプログラム
  pass: 実行
  passes: テストごとの実行回数
  submission: 提出
  outputs: 各入力に対する出力ファイル
  stated: 問題文を参照
  or: または
  and: かつ
  alphabet: "{s} は文字 {letters} のみからなる"
  banned: "{s} は文字 {letters} を含まない"
  matches: "{s} は正規表現 {pattern} に一致する"
  mismatches: "{s} は正規表現 {pattern} に一致しない"
  decimals: "{x} の小数点以下の桁数"
  lines: 種類 {tag} の行の数
  line: 行は {tag} で始まる
  count: "{x} となる箇所の数"
  any: ある {j} について {x}
  total: 入力全体での {x} の総和
  overall: 入力全体での総和
  at_most: "{x}は {y} 以下である"
  at_least: "{x}は {y} 以上である"
  exactly: "{x}は {y} である"
  distinct: "{a} の値はすべて異なる"
  distinct2: 組 ({x}, {y}) はすべて異なる
  sorted: "{a} は広義単調増加である"
  permutation: "{p} は順列である"
  tree: 辺 ({u}, {v}) は {n} 頂点の木をなす
  tree2: "{parent} は {n} 頂点の木における親を表す"
  connected: 辺 ({u}, {v}) は {n} 頂点すべてを連結にする
  simple: 辺 ({u}, {v}) に自己ループや多重辺はない
  path: 辺 ({u}, {v}) は {n} 頂点のパスをなす
  forest: 辺 ({u}, {v}) は {n} 頂点の森をなす
  dag: "{u} から {v} への辺は {n} 頂点の間に閉路を作らない"
  bipartite: 辺 ({u}, {v}) は {n} 頂点の二部グラフをなす
  cliques: 辺 ({u}, {v}) は {n} 頂点を互いに素な完全グラフに分ける
  unicyclic: 辺 ({u}, {v}) は {n} 頂点の各連結成分にちょうど一つの閉路をなす
  degree: 辺 ({u}, {v}) による頂点の最大次数
  reaches: "{u} から {v} への辺をたどって頂点 {s} から頂点 {t} へ到達できる"
  convex: 点 ({x}, {y}) はこの順に狭義の凸多角形をなす
  polygon: 点 ({x}, {y}) はこの順に単純多角形をなす
  general: 点 ({x}, {y}) のどの 3 点も同一直線上にない
  prime: "{p} は素数である"
  gcd: "{a} と {b} の最大公約数"
  gcd2: "{a} のすべての値の最大公約数"
  kinds: "{a} の値の種類数"
  brackets: "{s} は正しい括弧列である"
  occurrences: "{s} に {t} が現れる回数"
  present: 各 {y} は、それ以前に追加されて残っている {x} を 1 つ取り除く

ko:
  input: 입력
  output: 출력
  constraints: 제한|제약 조건
  subtasks: 부분문제|서브태스크
  samples: 예제
  notes: 노트|힌트|설명
  time: 시간 제한
  memory: 메모리 제한
  subtask: 부분문제
  points: 점수
  further: 추가 제한
  none: 없음
  includes: 포함
  requires: 선행 조건
  by_test: 테스트별
  judge: 채점기
  program: 내 프로그램
  pass: 실행
  passes: 테스트당 실행 횟수
  submission: 제출
  outputs: 입력마다 출력 파일 하나
  stated: 본문 참조
  or: 또는
  and: 그리고
  alphabet: "{s}는 문자 {letters}로만 이루어져 있다"
  banned: "{s}는 문자 {letters}를 포함하지 않는다"
  matches: "{s}는 정규 표현식 {pattern}과 일치한다"
  mismatches: "{s}는 정규 표현식 {pattern}과 일치하지 않는다"
  decimals: "{x}의 소수점 아래 자릿수"
  lines: 종류가 {tag}인 줄의 개수
  line: 줄이 {tag}로 시작한다
  count: "{x}인 위치의 개수"
  any: 어떤 {j}에 대해 {x}
  total: 입력 전체에서 {x}의 합
  overall: 입력 전체에서의 합
  at_most: "{x}: {y} 이하"
  at_least: "{x}: {y} 이상"
  exactly: "{x}: {y}"
  distinct: "{a}의 값은 모두 다르다"
  distinct2: 순서쌍 ({x}, {y})는 모두 다르다
  sorted: "{a}는 비내림차순이다"
  permutation: "{p}는 순열이다"
  tree: 간선 ({u}, {v})는 정점 {n}개의 트리를 이룬다
  tree2: "{parent}는 정점 {n}개인 트리의 부모를 나타낸다"
  connected: 간선 ({u}, {v})는 정점 {n}개를 모두 연결한다
  simple: 간선 ({u}, {v})에 루프나 중복 간선은 없다
  path: 간선 ({u}, {v})는 정점 {n}개의 경로를 이룬다
  forest: 간선 ({u}, {v})는 정점 {n}개의 포레스트를 이룬다
  dag: "{u}에서 {v}로 가는 간선은 사이클을 만들지 않는다"
  bipartite: 간선 ({u}, {v})는 정점 {n}개의 이분 그래프를 이룬다
  cliques: 간선 ({u}, {v})는 정점 {n}개를 서로소인 완전 그래프들로 나눈다
  unicyclic: 간선 ({u}, {v})는 정점 {n}개의 각 연결 요소에서 정확히 하나의 사이클을 이룬다
  degree: 간선 ({u}, {v})에 의한 정점의 최대 차수
  reaches: "{u}에서 {v}로 가는 간선을 따라 정점 {s}에서 정점 {t}로 갈 수 있다"
  convex: 점 ({x}, {y})는 이 순서대로 엄격한 볼록 다각형을 이룬다
  polygon: 점 ({x}, {y})는 이 순서대로 단순 다각형을 이룬다
  general: 점 ({x}, {y}) 중 어느 세 점도 한 직선 위에 있지 않다
  prime: "{p}는 소수이다"
  gcd: "{a}와 {b}의 최대공약수"
  gcd2: "{a}의 모든 값의 최대공약수"
  kinds: "{a}의 서로 다른 값의 개수"
  brackets: "{s}는 올바른 괄호 문자열이다"
  occurrences: "{s}에서 {t}가 나타나는 횟수"
  present: 각 {y}는 앞서 추가되어 남아 있는 {x} 하나를 제거한다

nl:
  input: Invoer
  output: Uitvoer
  constraints: Randvoorwaarden|Beperkingen
  subtasks: Deeltaken|Puntentelling
  samples: Voorbeeld|Voorbeelden
  notes: Opmerkingen|Toelichting|Uitleg
  time: Tijdslimiet
  memory: Geheugenlimiet
  subtask: Deeltaak
  points: Punten
  further: Extra randvoorwaarden
  none: Geen
  includes: Omvat
  requires: Vereist
  by_test: per test
  judge: Jury
  program: Jouw programma
  pass: Run
  passes: Runs per test
  submission: Inzenden
  outputs: een uitvoerbestand per invoer
  stated: Zie de tekst
  or: of
  and: en

no:
  input: Inndata
  output: Utdata
  constraints: Begrensninger
  subtasks: Deloppgaver|Poenggiving
  samples: Eksempel|Eksempler
  notes: Merknader|Forklaring
  time: Tidsgrense
  memory: Minnegrense
  subtask: Deloppgave
  points: Poeng
  further: Ytterligere begrensninger
  none: Ingen
  includes: Omfatter
  requires: Krever
  by_test: per test
  judge: Dommer
  program: Ditt program
  pass: Kjøring
  passes: Kjøringer per test
  submission: Lever
  outputs: en utdatafil for hver inndatafil
  stated: Se teksten
  or: eller
  and: og

pl:
  input: Wejście
  output: Wyjście
  constraints: Ograniczenia
  subtasks: Podzadania|Ocenianie
  samples: Przykład|Przykłady
  notes: Uwagi|Wyjaśnienie|Wyjaśnienie przykładu
  time: Limit czasu
  memory: Limit pamięci
  subtask: Podzadanie
  points: Punkty
  further: Dodatkowe ograniczenia
  none: Brak
  includes: Zawiera
  requires: Wymaga
  by_test: za testy
  judge: Sprawdzarka
  program: Twój program
  pass: Uruchomienie
  passes: Uruchomienia na test
  submission: Należy wysłać
  outputs: plik wyjściowy dla każdego wejścia
  stated: Patrz treść
  or: lub
  and: oraz
  alphabet: "{s} zawiera tylko znaki {letters}"
  banned: "{s} nie zawiera żadnego ze znaków {letters}"
  matches: "{s} pasuje do wyrażenia regularnego {pattern}"
  mismatches: "{s} nie pasuje do wyrażenia regularnego {pattern}"
  decimals: liczba cyfr po przecinku w {x}
  lines: liczba wierszy typu {tag}
  line: wiersz zaczyna się od {tag}
  count: liczba pozycji, na których {x}
  any: "{x} dla pewnego {j}"
  total: suma {x} w całym wejściu
  overall: suma po całym wejściu
  at_most: "{x} wynosi co najwyżej {y}"
  at_least: "{x} wynosi co najmniej {y}"
  exactly: "{x} wynosi {y}"
  distinct: wartości {a} są parami różne
  distinct2: krotki ({x}, {y}) są parami różne
  sorted: wartości {a} są uporządkowane niemalejąco
  permutation: "{p} jest permutacją"
  tree: krawędzie ({u}, {v}) tworzą drzewo o {n} wierzchołkach
  tree2: "{parent} podaje rodziców w drzewie o {n} wierzchołkach"
  connected: krawędzie ({u}, {v}) tworzą graf spójny o {n} wierzchołkach
  simple: żadna krawędź ({u}, {v}) nie jest pętlą ani się nie powtarza
  path: krawędzie ({u}, {v}) tworzą ścieżkę o {n} wierzchołkach
  forest: krawędzie ({u}, {v}) tworzą las o {n} wierzchołkach
  dag: krawędzie z {u} do {v} tworzą graf acykliczny o {n} wierzchołkach
  bipartite: krawędzie ({u}, {v}) tworzą graf dwudzielny o {n} wierzchołkach
  cliques: krawędzie ({u}, {v}) dzielą {n} wierzchołków na rozłączne kliki
  unicyclic: krawędzie ({u}, {v}) tworzą dokładnie jeden cykl w każdej składowej grafu o {n} wierzchołkach
  degree: największa liczba krawędzi ({u}, {v}) przy jednym wierzchołku
  reaches: krawędzie z {u} do {v} prowadzą z wierzchołka {s} do wierzchołka {t}
  convex: punkty ({x}, {y}) tworzą w tej kolejności wielokąt ściśle wypukły
  polygon: punkty ({x}, {y}) tworzą w tej kolejności wielokąt prosty
  general: żadne trzy punkty ({x}, {y}) nie są współliniowe
  prime: "{p} jest liczbą pierwszą"
  gcd: największy wspólny dzielnik {a} i {b}
  gcd2: największy wspólny dzielnik wszystkich wartości {a}
  kinds: liczba różnych wartości {a}
  brackets: "{s} jest poprawnym nawiasowaniem"
  occurrences: liczba wystąpień {t} w {s}
  present: każde {y} usuwa {x} dodane wcześniej i jeszcze nieusunięte

pt:
  input: Entrada
  output: Saída
  constraints: Restrições
  subtasks: Subtarefas|Pontuação
  samples: Exemplo|Exemplos
  notes: Notas|Observações|Explicação
  time: Limite de tempo
  memory: Limite de memória
  subtask: Subtarefa
  points: Pontos
  further: Restrições adicionais
  none: Nenhuma
  includes: Inclui
  requires: Requer
  by_test: por teste
  judge: Juiz
  program: Seu programa
  pass: Execução
  passes: Execuções por teste
  submission: Submeta
  outputs: um arquivo de saída para cada entrada
  stated: Veja o texto
  or: ou
  and: e
  alphabet: "{s} contém apenas os caracteres {letters}"
  banned: "{s} não contém nenhum dos caracteres {letters}"
  matches: "{s} corresponde à expressão regular {pattern}"
  mismatches: "{s} não corresponde à expressão regular {pattern}"
  decimals: o número de casas decimais de {x}
  lines: o número de linhas do tipo {tag}
  line: a linha começa com {tag}
  count: o número de posições em que {x}
  any: "{x} para algum {j}"
  total: a soma de {x} em toda a entrada
  overall: somando em toda a entrada
  at_most: "{x} é no máximo {y}"
  at_least: "{x} é pelo menos {y}"
  exactly: "{x} é {y}"
  distinct: os valores de {a} são todos distintos
  distinct2: as tuplas ({x}, {y}) são todas distintas
  sorted: os valores de {a} estão em ordem não decrescente
  permutation: "{p} é uma permutação"
  tree: as arestas ({u}, {v}) formam uma árvore de {n} vértices
  tree2: "{parent} dá os pais em uma árvore de {n} vértices"
  connected: as arestas ({u}, {v}) conectam todos os {n} vértices
  simple: nenhuma aresta ({u}, {v}) é um laço ou se repete
  path: as arestas ({u}, {v}) formam um caminho de {n} vértices
  forest: as arestas ({u}, {v}) formam uma floresta de {n} vértices
  dag: as arestas de {u} para {v} não formam ciclo entre os {n} vértices
  bipartite: as arestas ({u}, {v}) formam um grafo bipartido de {n} vértices
  cliques: as arestas ({u}, {v}) dividem os {n} vértices em grafos completos disjuntos
  unicyclic: as arestas ({u}, {v}) formam exatamente um ciclo em cada componente dos {n} vértices
  degree: o maior número de arestas ({u}, {v}) em um vértice
  reaches: as arestas de {u} para {v} levam do vértice {s} ao vértice {t}
  convex: os pontos ({x}, {y}) formam, nesta ordem, um polígono estritamente convexo
  polygon: os pontos ({x}, {y}) formam, nesta ordem, um polígono simples
  general: não há três pontos ({x}, {y}) colineares
  prime: "{p} é primo"
  gcd: o máximo divisor comum de {a} e {b}
  gcd2: o máximo divisor comum de todos os valores de {a}
  kinds: o número de valores distintos de {a}
  brackets: "{s} é uma sequência balanceada de parênteses"
  occurrences: o número de ocorrências de {t} em {s}
  present: cada {y} remove um {x} adicionado antes e ainda não removido

ro:
  input: Date de intrare|Intrare
  output: Date de ieșire|Ieșire
  constraints: Restricții|Restricții și precizări
  subtasks: Subtaskuri|Punctare
  samples: Exemplu|Exemple
  notes: Observații|Explicație|Explicații
  time: Limită de timp
  memory: Limită de memorie
  subtask: Subtask
  points: Puncte
  further: Restricții suplimentare
  none: Niciuna
  includes: Include
  requires: Necesită
  by_test: pe test
  judge: Evaluator
  program: Programul tău
  pass: Rulare
  passes: Rulări pe test
  submission: Se trimite
  outputs: un fișier de ieșire pentru fiecare intrare
  stated: Vezi enunțul
  or: sau
  and: și

ru:
  input: Входные данные|Формат входных данных|Формат ввода|Ввод
  output: Выходные данные|Формат выходных данных|Формат вывода|Вывод
  constraints: Ограничения
  subtasks: Подзадачи|Система оценки|Система оценивания
  samples: Пример|Примеры
  notes: Примечание|Примечания|Замечание|Пояснение
  time: Ограничение времени
  memory: Ограничение памяти
  subtask: Подзадача
  points: Баллы
  further: Дополнительные ограничения
  none: Нет
  includes: Включает
  requires: Необходимые подзадачи
  by_test: по тестам
  judge: Жюри
  program: Ваша программа
  pass: Запуск
  passes: Запусков на каждом тесте
  submission: Сдаётся
  outputs: выходной файл для каждого входного
  stated: См. условие
  or: или
  and: и
  alphabet: "{s} состоит только из символов {letters}"
  banned: "{s} не содержит символов {letters}"
  matches: "{s} соответствует регулярному выражению {pattern}"
  mismatches: "{s} не соответствует регулярному выражению {pattern}"
  decimals: число знаков после точки в {x}
  lines: число строк типа {tag}
  line: строка начинается с {tag}
  count: число позиций, где {x}
  any: "{x} для некоторого {j}"
  total: сумма {x} по всем входным данным
  overall: сумма по всем входным данным
  at_most: "{x} — не более {y}"
  at_least: "{x} — не менее {y}"
  exactly: "{x} — {y}"
  distinct: все значения {a} различны
  distinct2: все наборы ({x}, {y}) различны
  sorted: значения {a} упорядочены по неубыванию
  permutation: "{p} является перестановкой"
  tree: рёбра ({u}, {v}) образуют дерево из {n} вершин
  tree2: "{parent} задаёт родителей в дереве из {n} вершин"
  connected: рёбра ({u}, {v}) образуют связный граф из {n} вершин
  simple: среди рёбер ({u}, {v}) нет петель и кратных рёбер
  path: рёбра ({u}, {v}) образуют путь из {n} вершин
  forest: рёбра ({u}, {v}) образуют лес из {n} вершин
  dag: рёбра из {u} в {v} образуют ациклический граф из {n} вершин
  bipartite: рёбра ({u}, {v}) образуют двудольный граф из {n} вершин
  cliques: рёбра ({u}, {v}) разбивают {n} вершин на непересекающиеся полные графы
  unicyclic: рёбра ({u}, {v}) образуют ровно один цикл в каждой компоненте графа из {n} вершин
  degree: наибольшее число рёбер ({u}, {v}) у одной вершины
  reaches: по рёбрам из {u} в {v} можно дойти от вершины {s} до вершины {t}
  convex: точки ({x}, {y}) в данном порядке образуют строго выпуклый многоугольник
  polygon: точки ({x}, {y}) в данном порядке образуют простой многоугольник
  general: никакие три точки ({x}, {y}) не лежат на одной прямой
  prime: "{p} является простым числом"
  gcd: наибольший общий делитель {a} и {b}
  gcd2: наибольший общий делитель всех значений {a}
  kinds: число различных значений {a}
  brackets: "{s} является правильной скобочной последовательностью"
  occurrences: число вхождений {t} в {s}
  present: каждое {y} удаляет ранее добавленное и ещё не удалённое {x}

sv:
  input: Indata
  output: Utdata
  constraints: Begränsningar
  subtasks: Deluppgifter|Poängsättning
  samples: Exempel
  notes: Anmärkningar|Förklaring|Förklaring av exempel
  time: Tidsgräns
  memory: Minnesgräns
  subtask: Deluppgift
  points: Poäng
  further: Ytterligare begränsningar
  none: Inga
  includes: Omfattar
  requires: Kräver
  by_test: per testfall
  judge: Domaren
  program: Ditt program
  pass: Körning
  passes: Körningar per testfall
  submission: Skicka in
  outputs: en utdatafil för varje indatafil
  stated: Se texten
  or: eller
  and: och
  alphabet: "{s} består bara av tecknen {letters}"
  banned: "{s} innehåller inget av tecknen {letters}"
  matches: "{s} matchar det reguljära uttrycket {pattern}"
  mismatches: "{s} matchar inte det reguljära uttrycket {pattern}"
  decimals: antalet decimaler i {x}
  lines: antalet rader av typen {tag}
  line: raden börjar med {tag}
  count: antalet platser där {x}
  any: "{x} för något {j}"
  total: summan av {x} över all indata
  overall: summerat över all indata
  at_most: "{x} är högst {y}"
  at_least: "{x} är minst {y}"
  exactly: "{x} är {y}"
  distinct: alla värden i {a} är olika
  distinct2: alla tupler ({x}, {y}) är olika
  sorted: värdena i {a} står i icke-avtagande ordning
  permutation: "{p} är en permutation"
  tree: kanterna ({u}, {v}) bildar ett träd med {n} noder
  tree2: "{parent} anger föräldrarna i ett träd med {n} noder"
  connected: kanterna ({u}, {v}) förbinder alla {n} noder
  simple: ingen kant ({u}, {v}) är en ögla eller förekommer två gånger
  path: kanterna ({u}, {v}) bildar en stig genom {n} noder
  forest: kanterna ({u}, {v}) bildar en skog med {n} noder
  dag: kanterna från {u} till {v} bildar ingen cykel bland de {n} noderna
  bipartite: kanterna ({u}, {v}) bildar en bipartit graf med {n} noder
  cliques: kanterna ({u}, {v}) delar de {n} noderna i skilda kompletta grafer
  unicyclic: kanterna ({u}, {v}) bildar exakt en cykel i varje komponent av de {n} noderna
  degree: det största antalet kanter ({u}, {v}) vid en nod
  reaches: kanterna från {u} till {v} leder från nod {s} till nod {t}
  convex: punkterna ({x}, {y}) bildar i denna ordning en strikt konvex polygon
  polygon: punkterna ({x}, {y}) bildar i denna ordning en enkel polygon
  general: inga tre av punkterna ({x}, {y}) ligger på en linje
  prime: "{p} är ett primtal"
  gcd: största gemensamma delaren till {a} och {b}
  gcd2: största gemensamma delaren till alla värden i {a}
  kinds: antalet olika värden i {a}
  brackets: "{s} är en balanserad parentesföljd"
  occurrences: antalet förekomster av {t} i {s}
  present: varje {y} tar bort ett {x} som lagts till tidigare och finns kvar

th:
  input: ข้อมูลนำเข้า
  output: ข้อมูลส่งออก
  constraints: ข้อจำกัด|ขอบเขต
  subtasks: ปัญหาย่อย|การให้คะแนน
  samples: ตัวอย่าง
  notes: หมายเหตุ|คำอธิบาย
  time: ขีดจำกัดเวลา
  memory: ขีดจำกัดหน่วยความจำ
  subtask: ปัญหาย่อย
  points: คะแนน
  further: ข้อจำกัดเพิ่มเติม
  none: ไม่มี
  includes: รวม
  requires: ต้องผ่าน
  by_test: ต่อชุดทดสอบ
  judge: ตัวตรวจ
  program: โปรแกรมของคุณ
  pass: การรัน
  passes: จำนวนการรันต่อชุดทดสอบ
  submission: สิ่งที่ต้องส่ง
  outputs: ไฟล์ส่งออกสำหรับแต่ละข้อมูลนำเข้า
  stated: ดูในโจทย์
  or: หรือ
  and: และ

tr:
  input: Girdi
  output: Çıktı
  constraints: Kısıtlar
  subtasks: Alt görevler|Puanlama
  samples: Örnek|Örnekler
  notes: Notlar|Açıklama
  time: Süre sınırı
  memory: Bellek sınırı
  subtask: Alt görev
  points: Puan
  further: Ek kısıtlar
  none: Yok
  includes: İçerir
  requires: Gerektirir
  by_test: test başına
  judge: Değerlendirici
  program: Programınız
  pass: Çalıştırma
  passes: Test başına çalıştırma
  submission: Gönderim
  outputs: her girdi için bir çıktı dosyası
  stated: Metne bakınız
  or: veya
  and: ve

uk:
  input: Вхідні дані|Формат вхідних даних
  output: Вихідні дані|Формат вихідних даних
  constraints: Обмеження
  subtasks: Підзадачі|Оцінювання
  samples: Приклад|Приклади
  notes: Примітка|Примітки|Пояснення
  time: Обмеження часу
  memory: Обмеження пам’яті
  subtask: Підзадача
  points: Бали
  further: Додаткові обмеження
  none: Немає
  includes: Містить
  requires: Необхідні підзадачі
  by_test: за тестами
  judge: Журі
  program: Ваша програма
  pass: Запуск
  passes: Запусків на кожному тесті
  submission: Здається
  outputs: вихідний файл для кожного вхідного
  stated: Див. умову
  or: або
  and: і
  alphabet: "{s} складається лише із символів {letters}"
  banned: "{s} не містить символів {letters}"
  matches: "{s} відповідає регулярному виразу {pattern}"
  mismatches: "{s} не відповідає регулярному виразу {pattern}"
  decimals: кількість знаків після крапки в {x}
  lines: кількість рядків типу {tag}
  line: рядок починається з {tag}
  count: кількість позицій, де {x}
  any: "{x} для деякого {j}"
  total: сума {x} за всіма вхідними даними
  overall: сума за всіма вхідними даними
  at_most: "{x} — не більше {y}"
  at_least: "{x} — не менше {y}"
  exactly: "{x} — {y}"
  distinct: усі значення {a} різні
  distinct2: усі набори ({x}, {y}) різні
  sorted: значення {a} впорядковані за неспаданням
  permutation: "{p} є перестановкою"
  tree: ребра ({u}, {v}) утворюють дерево з {n} вершин
  tree2: "{parent} задає батьків у дереві з {n} вершин"
  connected: ребра ({u}, {v}) утворюють зв’язний граф із {n} вершин
  simple: серед ребер ({u}, {v}) немає петель і кратних ребер
  path: ребра ({u}, {v}) утворюють шлях із {n} вершин
  forest: ребра ({u}, {v}) утворюють ліс із {n} вершин
  dag: ребра з {u} у {v} утворюють ациклічний граф із {n} вершин
  bipartite: ребра ({u}, {v}) утворюють дводольний граф із {n} вершин
  cliques: ребра ({u}, {v}) розбивають {n} вершин на неперетинні повні графи
  unicyclic: ребра ({u}, {v}) утворюють рівно один цикл у кожній компоненті графа з {n} вершин
  degree: найбільша кількість ребер ({u}, {v}) в однієї вершини
  reaches: ребрами з {u} у {v} можна дістатися від вершини {s} до вершини {t}
  convex: точки ({x}, {y}) у цьому порядку утворюють строго опуклий многокутник
  polygon: точки ({x}, {y}) у цьому порядку утворюють простий многокутник
  general: жодні три точки ({x}, {y}) не лежать на одній прямій
  prime: "{p} є простим числом"
  gcd: найбільший спільний дільник {a} і {b}
  gcd2: найбільший спільний дільник усіх значень {a}
  kinds: кількість різних значень {a}
  brackets: "{s} є правильною дужковою послідовністю"
  occurrences: кількість входжень {t} у {s}
  present: кожне {y} вилучає раніше додане й ще не вилучене {x}

vi:
  input: Dữ liệu vào|Dữ liệu|Đầu vào
  output: Kết quả|Dữ liệu ra|Đầu ra
  constraints: Ràng buộc|Giới hạn
  subtasks: Bài toán con|Chấm điểm
  samples: Ví dụ
  notes: Ghi chú|Giải thích
  time: Giới hạn thời gian
  memory: Giới hạn bộ nhớ
  subtask: Bài toán con
  points: Điểm
  further: Ràng buộc thêm
  none: Không có
  includes: Bao gồm
  requires: Yêu cầu
  by_test: theo test
  judge: Máy chấm
  program: Chương trình của bạn
  pass: Lần chạy
  passes: Số lần chạy mỗi test
  submission: Nộp
  outputs: một tệp kết quả cho mỗi dữ liệu vào
  stated: Xem đề bài
  or: hoặc
  and: và
  alphabet: "{s} chỉ gồm các ký tự {letters}"
  banned: "{s} không chứa các ký tự {letters}"
  matches: "{s} khớp biểu thức chính quy {pattern}"
  mismatches: "{s} không khớp biểu thức chính quy {pattern}"
  decimals: số chữ số thập phân của {x}
  lines: số dòng loại {tag}
  line: dòng bắt đầu bằng {tag}
  count: số vị trí mà {x}
  any: "{x} với ít nhất một {j}"
  total: tổng {x} trên toàn bộ dữ liệu vào
  overall: tổng trên toàn bộ dữ liệu vào
  at_most: "{x} không quá {y}"
  at_least: "{x} ít nhất là {y}"
  exactly: "{x} bằng {y}"
  distinct: các giá trị của {a} đôi một khác nhau
  distinct2: các bộ ({x}, {y}) đôi một khác nhau
  sorted: dãy {a} không giảm
  permutation: "{p} là một hoán vị"
  tree: các cạnh ({u}, {v}) tạo thành một cây {n} đỉnh
  tree2: "{parent} cho biết đỉnh cha trong một cây {n} đỉnh"
  connected: các cạnh ({u}, {v}) nối liên thông cả {n} đỉnh
  simple: không cạnh ({u}, {v}) nào là khuyên hoặc lặp lại
  path: các cạnh ({u}, {v}) tạo thành một đường đi {n} đỉnh
  forest: các cạnh ({u}, {v}) tạo thành một rừng {n} đỉnh
  dag: các cung từ {u} đến {v} không tạo thành chu trình
  bipartite: các cạnh ({u}, {v}) tạo thành đồ thị hai phía {n} đỉnh
  cliques: các cạnh ({u}, {v}) chia {n} đỉnh thành các đồ thị đầy đủ rời nhau
  unicyclic: các cạnh ({u}, {v}) tạo đúng một chu trình trong mỗi thành phần liên thông của {n} đỉnh
  degree: số cạnh ({u}, {v}) lớn nhất tại một đỉnh
  reaches: theo các cung từ {u} đến {v} có thể đi từ đỉnh {s} đến đỉnh {t}
  convex: các điểm ({x}, {y}) theo thứ tự tạo thành đa giác lồi chặt
  polygon: các điểm ({x}, {y}) theo thứ tự tạo thành đa giác không tự cắt
  general: không có ba điểm ({x}, {y}) nào thẳng hàng
  prime: "{p} là số nguyên tố"
  gcd: ước chung lớn nhất của {a} và {b}
  gcd2: ước chung lớn nhất của mọi giá trị của {a}
  kinds: số giá trị khác nhau của {a}
  brackets: "{s} là một dãy ngoặc đúng"
  occurrences: số lần {t} xuất hiện trong {s}
  present: mỗi {y} xóa một {x} đã thêm trước đó và chưa bị xóa

zh:
  input: 输入|输入格式
  output: 输出|输出格式
  constraints: 数据范围|约束条件
  subtasks: 子任务|评分
  samples: 样例|输入输出样例
  notes: 提示|说明|样例解释
  time: 时间限制
  memory: 内存限制
  subtask: 子任务
  points: 分值
  further: 附加限制
  none: 无
  includes: 包含
  requires: 依赖
  by_test: 按测试点
  judge: 交互器
  program: 你的程序
  pass: 运行
  passes: 每个测试点的运行次数
  submission: 提交
  outputs: 每个输入对应的输出文件
  stated: 见题面
  or: 或
  and: 且
  alphabet: "{s} 仅由字符 {letters} 组成"
  banned: "{s} 不含字符 {letters}"
  matches: "{s} 匹配正则表达式 {pattern}"
  mismatches: "{s} 不匹配正则表达式 {pattern}"
  decimals: "{x} 的小数位数"
  lines: 类型为 {tag} 的行数
  line: 该行以 {tag} 开头
  count: 满足 {x} 的位置数
  any: 存在 {j} 使得 {x}
  total: 整个输入中 {x} 的总和
  overall: 对整个输入求和
  at_most: "{x} 不超过 {y}"
  at_least: "{x} 至少为 {y}"
  exactly: "{x} 为 {y}"
  distinct: "{a} 的值两两不同"
  distinct2: 元组 ({x}, {y}) 两两不同
  sorted: "{a} 单调不降"
  permutation: "{p} 是一个排列"
  tree: 边 ({u}, {v}) 构成一棵 {n} 个点的树
  tree2: "{parent} 给出一棵 {n} 个点的树中各点的父节点"
  connected: 边 ({u}, {v}) 使 {n} 个点连通
  simple: 边 ({u}, {v}) 中没有自环和重边
  path: 边 ({u}, {v}) 构成一条 {n} 个点的链
  forest: 边 ({u}, {v}) 构成 {n} 个点的森林
  dag: 从 {u} 到 {v} 的边构成 {n} 个点的有向无环图
  bipartite: 边 ({u}, {v}) 构成 {n} 个点的二分图
  cliques: 边 ({u}, {v}) 把 {n} 个点分成互不相交的完全图
  unicyclic: 边 ({u}, {v}) 在 {n} 个点的每个连通块中恰好构成一个环
  degree: 边 ({u}, {v}) 构成的图的最大度数
  reaches: 沿从 {u} 到 {v} 的边可以从点 {s} 到达点 {t}
  convex: 点 ({x}, {y}) 依次构成严格凸多边形
  polygon: 点 ({x}, {y}) 依次构成简单多边形
  general: 点 ({x}, {y}) 中任意三点不共线
  prime: "{p} 是质数"
  gcd: "{a} 与 {b} 的最大公约数"
  gcd2: "{a} 所有值的最大公约数"
  kinds: "{a} 中不同值的个数"
  brackets: "{s} 是合法括号序列"
  occurrences: "{t} 在 {s} 中出现的次数"
  present: 每个 {y} 删除一个此前加入且尚未删除的 {x}

zh-TW:
  input: 輸入|輸入格式
  output: 輸出|輸出格式
  constraints: 測資限制|限制
  subtasks: 子任務|評分說明
  samples: 範例
  notes: 提示|說明
  time: 時間限制
  memory: 記憶體限制
  subtask: 子任務
  points: 分數
  further: 額外限制
  none: 無
  includes: 包含
  requires: 依賴
  by_test: 依測資
  judge: 評測程式
  program: 你的程式
  pass: 執行
  passes: 每筆測資的執行次數
  submission: 繳交
  outputs: 每個輸入對應的輸出檔
  stated: 見題目敘述
  or: 或
  and: 且
