# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: "choir headcount by voice"
  table: choir
  groups: {"Soprano": 6, "Alto": 7, "Tenor": 4, "Bass": 4}
- question: "average rating of my strategy games"
  table: games
  number: 7.75
- question: "What's the average age of the basses in the choir?"
  table: choir
  unanswerable: true
- question: "maps per region"
  table: maps
  groups: {"Europe": 7, "Asia": 4, "Africa": 4, "Americas": 4}
- question: "total given to Harbor Food Bank"
  table: donations
  number: 1545
- question: "Which sites did I dive with Yuki in Mexico?"
  table: dives
  names: ["Palancar Gardens", "Santa Rosa Wall", "Colombia Shallows"]
- question: "Which variety took longest to sprout?"
  table: seeds
  names: ["Lemon Drop"]
- question: "Break down my dives by country"
  table: dives
  groups: {"Malta": 4, "Egypt": 9, "Mexico": 4, "Portugal": 4, "Indonesia": 5}
- question: "On average, how many rehearsals have the sopranos missed?"
  table: choir
  number: 2.67
- question: "total dues owed"
  table: choir
  number: 795
- question: "How much did I pay for the maps I bought in 2025?"
  table: maps
  number: 9370
- question: "When did I last play Azul?"
  table: games
  date: "2025-09-27"
- question: "How much have I donated to animals or health causes altogether?"
  table: donations
  number: 1895
- question: "When was my first night dive?"
  table: dives
  date: "2023-10-18"
- question: "Total plays across all the Rosenberg games"
  table: games
  number: 76
- question: "How many rehearsals has Fiona Gallagher missed?"
  table: choir
  unanswerable: true
- question: "Which soloists live in Dunmore?"
  table: choir
  names: ["Sofia Marchetti", "Luis Ferreira", "Marcus Adeyemi"]
- question: "games that take 30 minutes or less and are rated 8 or higher"
  table: games
  names: ["7 Wonders", "Codenames", "Patchwork"]
- question: "How many altos are in the choir?"
  table: choir
  number: 7
- question: "What are my two highest rated board games, in order?"
  table: games
  names: ["Spirit Island", "Codenames"]
- question: "When did Luis join the choir?"
  table: choir
  date: "2023-09-12"
- question: "How many people joined the choir in 2023 or later?"
  table: choir
  number: 9
- question: "Which charity have I donated to most often?"
  table: donations
  names: ["Harbor Food Bank"]
- question: "How much do the Lindgrens owe in dues between them?"
  table: choir
  number: 315
- question: "Which charity got my biggest single donation?"
  table: donations
  names: ["Clearwater River Trust"]
- question: "Who's been in the choir the longest?"
  table: choir
  names: ["Ruth Abernathy"]
- question: "highest germination percentage among the Moss Lane seeds"
  table: seeds
  number: 87.5
- question: "How many varieties had between 60% and 80% germination, inclusive?"
  table: seeds
  number: 6
- question: "average price of the maps from Galerie Morel"
  table: maps
  number: 546.25
- question: "average days to sprout for beans and lettuce combined"
  table: seeds
  number: 7
- question: "Which designer do I have the most games by?"
  table: games
  names: ["Uwe Rosenberg"]
- question: "When did I sow the Sungold?"
  table: seeds
  date: "2025-03-04"
- question: "When did I buy the Madagascar map?"
  table: maps
  date: "2022-04-15"
- question: "Average germination by supplier"
  table: seeds
  groups: {"Fernhill": 72.5, "Greenacre": 85.2, "Seed swap": 58.33, "Moss Lane": 61.25}
- question: "Rank the pepper varieties by germination, highest first"
  table: seeds
  names: ["Jimmy Nardello", "Padron", "Lemon Drop"]
- question: "Which board game did I play most recently?"
  table: games
  names: ["Patchwork"]
- question: "What was my largest donation to Oxfam?"
  table: donations
  unanswerable: true
- question: "How many cooperative board games do I have?"
  table: games
  number: 5
- question: "top 3 charities by total amount"
  table: donations
  names: ["Clearwater River Trust", "Girls Build Robots", "Harbor Food Bank"]
- question: "Which charities did I give more than $1,000 to in a single donation?"
  table: donations
  names: ["Lantern Street Clinic", "Girls Build Robots", "Clearwater River Trust"]
- question: "Which board game have I played the most times?"
  table: games
  names: ["Patchwork"]
- question: "How many dives did I do without Ines?"
  table: dives
  number: 16
- question: "What did I sow in April 2025?"
  table: seeds
  names: ["Little Gem", "Lollo Rossa", "Crown Prince", "Delicata"]
- question: "How many board games do I have that are neither party nor abstract?"
  table: games
  number: 14
- question: "The four singers who owe the most, biggest first"
  table: choir
  names: ["Peter Lindgren", "Bridget O'Malley", "Luis Ferreira", "Clara Lindgren"]
- question: "List the maps that cost under 300 €"
  table: maps
  names: ["Circulus Sueviae", "Isle de Madagascar", "Regnum Bohemiae", "Ducatus Pomeraniae"]
- question: "Sum of donations from March 1, 2025 to June 30, 2025"
  table: donations
  number: 1370
- question: "What's the total insured value of my Ortelius maps?"
  table: maps
  unanswerable: true
- question: "How many dives in Malta or Portugal lasted at least 45 minutes?"
  table: dives
  number: 4
- question: "varieties with germination above 85%"
  table: seeds
  names: ["Sungold", "Little Gem", "Lollo Rossa", "Blue Lake", "Borlotti"]
- question: "What's the coldest water I've dived in, in degrees?"
  table: dives
  number: 15
- question: "Total bottom time in 2024, in minutes"
  table: dives
  number: 433
- question: "How many Blaeu maps do I own?"
  table: maps
  number: 4
- question: "How much did I donate in 2024?"
  table: donations
  number: 4350
- question: "board game plays per category"
  table: games
  groups: {"strategy": 46, "abstract": 80, "family": 64, "party": 55, "cooperative": 75}
- question: "How many seeds did I sow altogether?"
  table: seeds
  number: 576
- question: "Who in the choir has missed more than 5 rehearsals and owes over $100?"
  table: choir
  names: ["Bridget O'Malley", "Luis Ferreira", "Peter Lindgren"]
- question: "How many varieties did I start in the greenhouse?"
  table: seeds
  number: 5
- question: "Which variety germinated worst?"
  table: seeds
  names: ["Lemon Drop"]
- question: "donation totals by cause"
  table: donations
  groups: {"Hunger": 1672.5, "Animals": 360, "Environment": 3495, "Education": 2400, "Health": 1535}
- question: "What have I spent on antique maps in total?"
  table: maps
  number: 18104.9
- question: "average rating of my Reiner Knizia board games"
  table: games
  unanswerable: true
- question: "how much did the Clearwater people get from me in donations in 2025"
  table: donations
  number: 2650
- question: "Who has never missed a rehearsal?"
  table: choir
  names: ["Helen Whitcombe", "Yvonne Tremblay", "Walter Nyberg"]
- question: "How much have I spent with each map dealer?"
  table: maps
  groups: {"Van Houten": 9785, "Galerie Morel": 2185, "Kessler & Sohn": 4099.9, "Old Compass": 2035}
- question: "Which Greenacre varieties weren't sown outdoors?"
  table: seeds
  names: ["Sungold", "Padron", "Little Gem"]
- question: "How deep was my deepest dive in Thailand?"
  table: dives
  unanswerable: true
- question: "3 dive sites with the best visibility, best first"
  table: dives
  names: ["Palancar Gardens", "Santa Rosa Wall", "Elphinstone"]
- question: "Which games were last played before June 2024?"
  table: games
  names: ["Caverna", "Dixit", "Forbidden Island", "Galaxy Trucker"]
- question: "average max depth for each dive type"
  table: dives
  groups: {"Shore": 16.92, "Wreck": 29.07, "Reef": 17.65, "Drift": 29.2, "Night": 12.57}
- question: "Which games are lent out?"
  table: games
  names: ["Bohnanza", "Dixit", "Forbidden Island", "Galaxy Trucker"]
- question: "How many wreck dives went deeper than 30 m?"
  table: dives
  number: 3
- question: "Which of my maps was printed earliest?"
  table: maps
  names: ["Persici Regni Typus"]
- question: "Which dealer has sold me the most maps?"
  table: maps
  names: ["Kessler & Sohn"]
- question: "How deep was my deepest dive?"
  table: dives
  number: 38.4
- question: "How many choir members don't live in Millbrook?"
  table: choir
  number: 13
- question: "What's my average donation?"
  table: donations
  number: 394.27
- question: "How many of my maps were printed before 1700?"
  table: maps
  number: 10
- question: "How many dives have I logged?"
  table: dives
  number: 26
- question: "What's the longest playtime of any family game, in minutes?"
  table: games
  number: 60
- question: "Which maps in Fine condition aren't framed yet?"
  table: maps
  names: ["Islandia", "Guinea Propria", "Plan de Quebec"]
- question: "average water temp on my Egypt dives"
  table: dives
  number: 27.33
- question: "Where did I dive in March 2025? List the sites."
  table: dives
  names: ["Liberty", "Seraya Secrets", "Manta Point", "Crystal Bay", "Jemeluk Wall"]
- question: "Who has missed the most rehearsals?"
  table: choir
  names: ["Luis Ferreira"]
- question: "What was the total harvest weight of the tomato varieties?"
  table: seeds
  unanswerable: true
- question: "Sort my Asia maps by price, cheapest first"
  table: maps
  names: ["Persici Regni Typus", "Insula Ceilon", "Insulae Moluccae", "Imperium Japonicum"]
- question: "When did I last give to Reef Keepers?"
  table: donations
  date: "2025-04-22"
- question: "Who have I dived with the most?"
  table: dives
  names: ["Ines"]
- question: "Who sings tenor?"
  table: choir
  names: ["Daniel Okafor", "Luis Ferreira", "Owen Pritchard", "Samir Boulos"]
- question: "What was the average germination rate of the tomato varieties?"
  table: seeds
  number: 79
- question: "How many donations did I make by PayPal?"
  table: donations
  number: 5
- question: "How many donations have no tax receipt?"
  table: donations
  number: 9
- question: "number of donations between $100 and $300"
  table: donations
  number: 9
- question: "Which is my most expensive map?"
  table: maps
  names: ["Islandia"]
- question: "Which seed varieties have Purple in the name?"
  table: seeds
  names: ["Cherokee Purple", "Purple Teepee", "Purple Haze"]
- question: "average air consumption on my drift dives"
  table: dives
  unanswerable: true
- question: "How many of my games can take more than 5 players?"
  table: games
  number: 5
- question: "What's the smallest amount I've donated by card?"
  table: donations
  number: 85
- question: "At which site did I do my longest dive?"
  table: dives
  names: ["Colombia Shallows"]
- question: "maps by Homann or Seutter"
  table: maps
  names: ["Circulus Sueviae", "Imperium Japonicum", "Regnum Bohemiae", "Ducatus Pomeraniae", "Guinea Propria"]
