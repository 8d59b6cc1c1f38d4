# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: "How many claims have a service date in March 2025?"
  table: "claims"
  number: 3
- question: "Which treatment had the biggest bill?"
  table: "claims"
  names: ["Tonsil surgery"]
- question: "How much did Riverside Dermatology bill us?"
  table: "claims"
  unanswerable: true
- question: "Show Ivy's claims in date order, oldest first"
  table: "claims"
  names: ["Flu visit", "Braces fitting", "Eye exam", "Tonsil surgery"]
- question: "How many insurance claims have we filed in all?"
  table: "claims"
  number: 26
- question: "When did we last have a treatment at Northgate Physio?"
  table: "claims"
  date: "2025-09-23"
- question: "how many claims got denied"
  table: "claims"
  number: 3
- question: "How many Mercy Hospital claims were billed at over $1,000?"
  table: "claims"
  number: 4
- question: "What did Brightside bill us in 2025?"
  table: "claims"
  number: 5310
- question: "Which claims are still pending?"
  table: "claims"
  names: ["Shoulder ultrasound", "Porcelain crown", "Ear infection visit", "Sleep study"]
- question: "List the claims that were denied or appealed"
  table: "claims"
  names: ["Teeth whitening", "Contact lenses", "Mole removal", "Sports massage", "Night guard"]
- question: "What's the most we've been reimbursed on a single claim?"
  table: "claims"
  number: 3856
- question: "How much has insurance paid us back for Ivy?"
  table: "claims"
  number: 5568
- question: "How much was reimbursed on Oliver's claims in 2025?"
  table: "claims"
  unanswerable: true
- question: "smallest amount billed on a vision claim"
  table: "claims"
  number: 125
- question: "average hammer price of the jewellery lots"
  table: "auctions"
  unanswerable: true
- question: "What's the average estimate for furniture lots?"
  table: "auctions"
  number: 988.57
- question: "How many lots had an estimate between 200 and 480 euros?"
  table: "auctions"
  number: 7
- question: "number of auction lots in each category"
  table: "auctions"
  groups: {"Furniture": 7, "Lighting": 4, "Textiles": 4, "Porcelain": 4, "Clocks": 3}
- question: "How many lots were at Kessler or Lindqvist?"
  table: "auctions"
  number: 9
- question: "Going by hammer price, how much did I spend on lots I won in 2025?"
  table: "auctions"
  number: 1608.5
- question: "Which auction house has the most lots on my list?"
  table: "auctions"
  names: ["Hartung"]
- question: "Which lots had a hammer price below their estimate?"
  table: "auctions"
  names: ["Kilim runner", "Oak writing desk", "Opal pendant lamp", "Delft vase", "Pine blanket chest", "Linen tablecloth", "Rosewood cabinet", "Limoges dinner set"]
- question: "date of the earliest Kessler sale"
  table: "auctions"
  date: "2024-11-09"
- question: "Which furniture lots did I not win?"
  table: "auctions"
  names: ["Oak writing desk", "Walnut armchair", "Rosewood cabinet", "Marble side table"]
- question: "Which lots got no bids at all?"
  table: "auctions"
  names: ["Carriage clock", "Flemish tapestry"]
- question: "Sum of hammer prices by auction house"
  table: "auctions"
  groups: {"Hartung": 6934.5, "Vandermeer": 3613, "Kessler": 5935, "Lindqvist": 1710.5}
- question: "Sort the porcelain lots by estimate, high to low"
  table: "auctions"
  names: ["Limoges dinner set", "Meissen teapot", "Delft vase", "Celadon bowl"]
- question: "How many lots outside the furniture category got at least 15 bids?"
  table: "auctions"
  number: 6
- question: "What are the three cheapest lots by hammer price, cheapest first?"
  table: "auctions"
  names: ["Linen tablecloth", "Opal pendant lamp", "Pine blanket chest"]
- question: "How many different clients have I taught workshops for?"
  table: "workshops"
  number: 5
- question: "Which client has booked me for the most workshops?"
  table: "workshops"
  names: ["Granite Bank"]
- question: "Which data workshops weren't online?"
  table: "workshops"
  names: ["Spreadsheet Hygiene", "Survey Design"]
- question: "Average fee by workshop topic"
  table: "workshops"
  groups: {"Writing": 985.71, "Presenting": 980, "Facilitation": 1370, "Data": 1162.5}
- question: "Which was my worst rated workshop?"
  table: "workshops"
  names: ["Email Etiquette"]
- question: "What workshops did I give between 1 March 2025 and 31 May 2025?"
  table: "workshops"
  names: ["Survey Design", "Handling Conflict", "Memoir Writing", "Dashboards for Managers", "Speaking on Camera"]
- question: "Which workshops were rated 4.7 or higher?"
  table: "workshops"
  names: ["Editing Yourself", "Stage Nerves", "Pitch Practice", "Boardroom Storytelling"]
- question: "What were my total travel expenses for the 2025 workshops?"
  table: "workshops"
  unanswerable: true
- question: "When was my first hybrid workshop?"
  table: "workshops"
  date: "2024-10-08"
- question: "Which workshop had the biggest turnout?"
  table: "workshops"
  names: ["Email Etiquette"]
- question: "How many workshops of each format have I run?"
  table: "workshops"
  groups: {"In person": 11, "Online": 7, "Hybrid": 4}
- question: "My five best paid workshops, in order"
  table: "workshops"
  names: ["Handling Conflict", "Report Writing", "Boardroom Storytelling", "Public Consultations", "Spreadsheet Hygiene"]
- question: "How much did I earn from Granite Bank workshops?"
  table: "workshops"
  number: 9150
- question: "How many hours of workshops did I teach before July 2024?"
  table: "workshops"
  number: 12.5
- question: "Total fees from workshops for Harbor Council or City Library"
  table: "workshops"
  number: 6200
- question: "On what date did I first make a hard cheese?"
  table: "cheese"
  date: "2024-10-05"
- question: "What's the lowest yield percentage I've had from goat milk?"
  table: "cheese"
  number: 11.3
- question: "What's the average yield on my hard cheeses?"
  table: "cheese"
  number: 12
- question: "What's the last cheese I made?"
  table: "cheese"
  names: ["Paneer"]
- question: "Which cheeses failed?"
  table: "cheese"
  names: ["Camembert", "Crottin", "Mozzarella"]
- question: "Average cheese yield by milk"
  table: "cheese"
  groups: {"Cow": 12.7, "Goat": 13.64, "Sheep": 21.28}
- question: "How many cheeses made since 1 January 2025 were aged more than 10 weeks?"
  table: "cheese"
  number: 4
- question: "How many batches of cheese have I made?"
  table: "cheese"
  number: 18
- question: "List the soft or brined cheeses that turned out great"
  table: "cheese"
  names: ["Feta", "Valencay"]
- question: "Which cheese had the best yield?"
  table: "cheese"
  names: ["Labneh"]
- question: "Which cheese did I age the longest?"
  table: "cheese"
  names: ["Manchego"]
- question: "What's the average yield of my buffalo milk cheeses?"
  table: "cheese"
  unanswerable: true
- question: "How many litres did the gouda batches take together?"
  table: "cheese"
  number: 30
- question: "how many goat milk cheeses"
  table: "cheese"
  number: 5
- question: "When did I make the halloumi?"
  table: "cheese"
  date: "2025-01-18"
- question: "Which tools were lent before 2025?"
  table: "tools"
  names: ["Cordless drill", "Extension ladder", "Leaf blower", "Pipe wrench"]
- question: "What's the total value of the tools that are still out?"
  table: "tools"
  number: 1130
- question: "How many of the tools I lent are not in worn condition?"
  table: "tools"
  number: 15
- question: "Which tools went to Sam or Yuki?"
  table: "tools"
  names: ["Snow shovel", "Step ladder", "Crowbar", "Spirit level"]
- question: "Top four lent tools by value, highest first"
  table: "tools"
  names: ["Scaffold tower", "Tile saw", "Pressure washer", "Nail gun"]
- question: "Who has borrowed the most power tools?"
  table: "tools"
  names: ["Marcus Okafor"]
- question: "lent tools valued between $200 and $350"
  table: "tools"
  names: ["Extension ladder", "Pressure washer", "Lawn aerator", "Nail gun"]
- question: "How many of the lent tools are worth under $100?"
  table: "tools"
  number: 8
- question: "What's the total value of the tools Fiona Gallagher borrowed?"
  table: "tools"
  unanswerable: true
- question: "What has Priya borrowed?"
  table: "tools"
  names: ["Extension ladder", "Orbital sander", "Tile saw"]
- question: "Who borrows my tools the most often?"
  table: "tools"
  names: ["Marcus Okafor"]
- question: "When did I lend out the pressure washer?"
  table: "tools"
  date: "2025-04-27"
- question: "What's the combined value of everything Brandt borrowed?"
  table: "tools"
  number: 287
- question: "How many tools have I lent to someone named Okafor?"
  table: "tools"
  number: 7
- question: "How many tools did Marcus Okafor borrow?"
  table: "tools"
  number: 5
- question: "How many knitting projects did I start in 2024?"
  table: "knitting"
  number: 8
- question: "What yarn is the Fair Isle vest in?"
  table: "knitting"
  names: ["merino"]
- question: "Top 3 knitting projects by hours, most first"
  table: "knitting"
  names: ["Patchwork Blanket", "Harbor Sweater", "Moss Cardigan"]
- question: "How many skeins went into things I knitted for Milo?"
  table: "knitting"
  number: 9
- question: "Which finished knit took the fewest hours?"
  table: "knitting"
  names: ["Dishcloth Set"]
- question: "On average, how many hours does a finished knitting project take me?"
  table: "knitting"
  number: 20.5
- question: "How many knitting projects with easy difficulty need more than 2 skeins?"
  table: "knitting"
  number: 3
- question: "knitting projects started after June 30, 2025"
  table: "knitting"
  names: ["Bed Socks", "Dinosaur Sweater", "Fair Isle Vest", "Ribbed Cowl"]
- question: "Which of the knitting projects for Rosa aren't finished?"
  table: "knitting"
  names: ["Bed Socks", "Lace Shawl"]
- question: "How much did the knitting projects I abandoned cost me?"
  table: "knitting"
  number: 137
- question: "Which knitting projects use silk or linen?"
  table: "knitting"
  names: ["Cushion Cover", "Lace Shawl", "Ribbed Cowl", "Summer Top"]
- question: "Which knits cost between 50 and 100?"
  table: "knitting"
  names: ["Cabled Scarf", "Dinosaur Sweater", "Fair Isle Vest", "Lace Shawl", "Patchwork Blanket", "Summer Top"]
- question: "How many knitting projects have I finished?"
  table: "knitting"
  number: 10
- question: "How many hours have I put into knitting socks?"
  table: "knitting"
  number: 38
- question: "What's the average needle size of my finished knitting projects?"
  table: "knitting"
  unanswerable: true
- question: "On how many days did I meditate?"
  table: "habits"
  number: 0
- question: "In the habit tracker, how many days did I either run or meditate?"
  table: "habits"
  number: 0
- question: "Count the habit tracker days before February 1, 2025"
  table: "habits"
  number: 82
- question: "How many habit entries came after July 15, 2025?"
  table: "habits"
  number: 22
- question: "How many days did I log in the habit tracker in 2025?"
  table: "habits"
  number: 218
- question: "How many days in March 2025 did I skip meditating?"
  table: "habits"
  number: 31
- question: "average minutes meditated in March 2025"
  table: "habits"
  unanswerable: true
- question: "earliest Full date in the habit tracker"
  table: "habits"
  date: "2024-12-04"
- question: "What's the earliest day in the Date column of the habit tracker?"
  table: "habits"
  date: "2024-11-11"
- question: "What's the date of my latest habit tracker entry?"
  table: "habits"
  date: "2025-08-06"
