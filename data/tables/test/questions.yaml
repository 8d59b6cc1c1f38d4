# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: "Total billed across all the insurance claims?"
  table: "claims"
  number: 22850.5
- question: "Which provider has billed us the most overall?"
  table: "claims"
  names: ["Mercy Hospital"]
- question: "claims billed between $500 and $1,000"
  table: "claims"
  names: ["Wrist cast", "Allergy panel", "Knee rehab block", "Mole removal", "Night guard", "Shoulder ultrasound"]
- question: "When was the root canal?"
  table: "claims"
  date: "2024-10-03"
- question: "How many of Theo's claims aren't marked paid?"
  table: "claims"
  number: 4
- question: "What was Milo's most recent claim for?"
  table: "claims"
  names: ["Ear infection visit"]
- question: "What's the total copay on Theo's claims?"
  table: "claims"
  unanswerable: true
- question: "average deductible on the dental claims"
  table: "claims"
  unanswerable: true
- question: "claims count by status"
  table: "claims"
  groups: {"Paid": 17, "Denied": 3, "Appealed": 2, "Pending": 4}
- question: "Break down the total reimbursed per patient"
  table: "claims"
  groups: {"Nora": 547, "Theo": 3375, "Milo": 2272.4, "Ivy": 5568}
- question: "Leaving out dental, how much was reimbursed for treatments in 2024?"
  table: "claims"
  number: 1458.4
- question: "What do the bills for the knee treatments add up to?"
  table: "claims"
  number: 3490
- question: "Who in the family has the most insurance claims?"
  table: "claims"
  names: ["Theo"]
- question: "Top 3 claims by billed amount, highest first"
  table: "claims"
  names: ["Tonsil surgery", "Braces fitting", "Knee MRI"]
- question: "average billed amount on dental claims"
  table: "claims"
  number: 1160
- question: "What did the Tabriz go for?"
  table: "auctions"
  number: 3150
- question: "When was the Delft vase auctioned?"
  table: "auctions"
  date: "2025-02-22"
- question: "How much buyer's premium did I pay on the lots I won?"
  table: "auctions"
  unanswerable: true
- question: "What's the highest estimate on any lighting lot?"
  table: "auctions"
  number: 1800
- question: "Total hammer price of the lots I won"
  table: "auctions"
  number: 3208
- question: "On average how many bids did the Vandermeer lots get?"
  table: "auctions"
  number: 8.4
- question: "How many auction lots did I win?"
  table: "auctions"
  number: 9
- question: "lowest hammer price at Hartung"
  table: "auctions"
  number: 205
- question: "What's the latest thing I won at auction?"
  table: "auctions"
  names: ["Celadon bowl"]
- question: "Which lots went for more than 2.000 €?"
  table: "auctions"
  names: ["Tabriz carpet", "Rosewood cabinet", "Murano chandelier"]
- question: "Which lot sold for the most?"
  table: "auctions"
  names: ["Tabriz carpet"]
- question: "auction lots with lamp in the name"
  table: "auctions"
  names: ["Brass floor lamp", "Opal pendant lamp", "Bauhaus desk lamp"]
- question: "Which lots had a sale date after 1 October 2025?"
  table: "auctions"
  names: ["Flemish tapestry", "Celadon bowl", "Marble side table"]
- question: "How many lots came up for auction in 2024?"
  table: "auctions"
  number: 6
- question: "Which auction lot attracted the most bids?"
  table: "auctions"
  names: ["Bauhaus desk lamp"]
- question: "How many people attended my online workshops altogether?"
  table: "workshops"
  number: 330
- question: "How many workshops did I teach in 2025?"
  table: "workshops"
  number: 13
- question: "How many hours did my longest workshop run?"
  table: "workshops"
  number: 8
- question: "What's my average workshop rating?"
  table: "workshops"
  number: 4.23
- question: "How many workshops had from 20 to 40 attendees?"
  table: "workshops"
  number: 9
- question: "What's the lowest fee I've charged Orbit for a workshop?"
  table: "workshops"
  number: 600
- question: "in person workshops with a fee over $1,500"
  table: "workshops"
  names: ["Spreadsheet Hygiene", "Report Writing", "Handling Conflict", "Boardroom Storytelling"]
- question: "Which workshops have no rating yet?"
  table: "workshops"
  names: ["Memoir Writing", "Brainstorming"]
- question: "What's the average rating of the workshops I did for Summit Airlines?"
  table: "workshops"
  unanswerable: true
- question: "total workshop fees"
  table: "workshops"
  number: 23300
- question: "Who was the client for the Stage Nerves workshop?"
  table: "workshops"
  names: ["Westfield College"]
- question: "avg attendees at in person workshops"
  table: "workshops"
  number: 19.09
- question: "workshop hours per client"
  table: "workshops"
  groups: {"Granite Bank": 22, "City Library": 6, "Orbit Labs": 12.5, "Westfield College": 16, "Harbor Council": 18}
- question: "Which workshop topic has the best average rating?"
  table: "workshops"
  names: ["Presenting"]
- question: "List the Westfield College workshops, newest first"
  table: "workshops"
  names: ["Thesis Bootcamp", "Survey Design", "Stage Nerves", "Editing Yourself"]
- question: "How many of my cheeses were not made from cow milk?"
  table: "cheese"
  number: 9
- question: "The 3 biggest cheese batches by litres, largest first"
  table: "cheese"
  names: ["Smoked Gouda", "Sage Cheddar", "Young Gouda"]
- question: "How many cheeses had a yield between 10% and 15%?"
  table: "cheese"
  number: 8
- question: "How many weeks did the Pecorino age?"
  table: "cheese"
  number: 22
- question: "cheese batches per result"
  table: "cheese"
  groups: {"Good": 8, "Great": 7, "Failed": 3}
- question: "Which hard cheese had the highest pH?"
  table: "cheese"
  unanswerable: true
- question: "Total litres for each style of cheese"
  table: "cheese"
  groups: {"Fresh": 19, "Hard": 81, "Brined": 21, "Soft": 27}
- question: "How many litres of milk have gone into cheese in total?"
  table: "cheese"
  number: 148
- question: "max weeks aged for a soft cheese"
  table: "cheese"
  number: 6
- question: "Which kind of milk have I used for the most cheese batches?"
  table: "cheese"
  names: ["Cow"]
- question: "average yield of the fresh cheeses"
  table: "cheese"
  number: 20.88
- question: "Litres of cow milk used for cheese in 2025?"
  table: "cheese"
  number: 50
- question: "Which cheeses yielded more than 17%?"
  table: "cheese"
  names: ["Ricotta", "Chevre", "Feta", "Labneh"]
- question: "Rank the sheep cheeses by yield from lowest to highest"
  table: "cheese"
  names: ["Pecorino", "Manchego", "Feta", "Labneh"]
- question: "cheeses made in May 2025"
  table: "cheese"
  names: ["Mozzarella", "Pecorino"]
- question: "Which tool did I lend most recently?"
  table: "tools"
  names: ["Heat gun"]
- question: "Which tools does Diego still have to give back?"
  table: "tools"
  names: ["Pipe wrench", "Nail gun"]
- question: "How many different people have borrowed tools from me?"
  table: "tools"
  number: 7
- question: "Which is the most valuable tool I've lent out?"
  table: "tools"
  names: ["Scaffold tower"]
- question: "Who has my nail gun?"
  table: "tools"
  names: ["Diego Alvarez"]
- question: "Total value of lent tools by kind"
  table: "tools"
  groups: {"Power": 1495, "Access": 985, "Yard": 670, "Hand": 132}
- question: "average value of the power tools I lent"
  table: "tools"
  number: 213.57
- question: "When did Helen last borrow a tool?"
  table: "tools"
  date: "2025-10-05"
- question: "List the unreturned tools by the date I lent them, oldest first"
  table: "tools"
  names: ["Pipe wrench", "Hedge trimmer", "Tile saw", "Lawn aerator", "Nail gun", "Heat gun"]
- question: "What's the lowest value among the yard tools?"
  table: "tools"
  number: 28
- question: "How much deposit did Marcus leave for the tools he borrowed?"
  table: "tools"
  unanswerable: true
- question: "Who has borrowed a ladder?"
  table: "tools"
  names: ["Priya Raman", "Yuki Tanaka"]
- question: "tools lent per borrower"
  table: "tools"
  groups: {"Marcus Okafor": 5, "Priya Raman": 3, "Helen Brandt": 3, "Diego Alvarez": 3, "Sam Whitlock": 2, "Grace Okafor": 2, "Yuki Tanaka": 2}
- question: "How many tools haven't been returned?"
  table: "tools"
  number: 6
- question: "How many tools did I lend out in June 2025?"
  table: "tools"
  number: 3
- question: "Sort the alpaca projects from cheapest to priciest"
  table: "knitting"
  names: ["Mustard Beanie", "Bed Socks", "Cabled Scarf", "Moss Cardigan"]
- question: "What knitting do I have in progress?"
  table: "knitting"
  names: ["Bed Socks", "Fair Isle Vest", "Moss Cardigan", "Patchwork Blanket"]
- question: "How much did the merino projects cost altogether?"
  table: "knitting"
  number: 349
- question: "What's the largest number of skeins in one project?"
  table: "knitting"
  number: 16
- question: "knitting hours by difficulty"
  table: "knitting"
  groups: {"easy": 123, "medium": 80, "hard": 194}
- question: "average cost of a knitting project"
  table: "knitting"
  number: 53.32
- question: "Which knitting project was the most expensive?"
  table: "knitting"
  names: ["Moss Cardigan"]
- question: "How many hours did my cashmere knitting projects take?"
  table: "knitting"
  unanswerable: true
- question: "Which knitting project did I start most recently?"
  table: "knitting"
  names: ["Bed Socks"]
- question: "Which yarn do I use in the most projects?"
  table: "knitting"
  names: ["merino"]
- question: "total hours spent knitting"
  table: "knitting"
  number: 397
- question: "knitting projects by status, how many each"
  table: "knitting"
  groups: {"in progress": 4, "finished": 10, "planned": 2, "abandoned": 2}
- question: "Who is the recipient of the most knitting projects?"
  table: "knitting"
  names: ["Nora"]
- question: "When did I start the Moss Cardigan?"
  table: "knitting"
  date: "2025-01-19"
- question: "Total knitting cost per yarn"
  table: "knitting"
  groups: {"alpaca": 249, "merino": 349, "cotton": 123.5, "silk": 120, "linen": 65}
- question: "number of habit tracker entries in 2024"
  table: "habits"
  number: 51
- question: "How many habit entries have Ran today set to No?"
  table: "habits"
  number: 269
- question: "How many habit tracker rows have a Full date of December 4, 2024?"
  table: "habits"
  number: 24
- question: "How many days did I not practice guitar?"
  table: "habits"
  number: 269
- question: "habit tracker: how many days in August 2025"
  table: "habits"
  number: 6
- question: "How many habit tracker entries are there from April 10, 2025 through May 20, 2025?"
  table: "habits"
  number: 41
- question: "How many days did I floss according to the habit tracker?"
  table: "habits"
  unanswerable: true
- question: "How many habit tracker entries fall in January 2025 or June 2025?"
  table: "habits"
  number: 61
- question: "How many habit tracker rows are there for February 2025?"
  table: "habits"
  number: 28
- question: "How many entries are in my habit tracker?"
  table: "habits"
  number: 269
