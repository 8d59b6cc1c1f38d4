# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: "How many days did I log in the habit tracker in 2024?"
  table: habit-tracker
  number: 51
- question: "Break down the habit tracker by Meditated"
  table: habit-tracker
  groups: {"No": 269}
- question: "How many days did I either run or meditate in 2025?"
  table: habit-tracker
  number: 0
- question: "How many days in March 2025 did I skip meditation?"
  table: habit-tracker
  number: 31
- question: "On how many days didn't I practice guitar?"
  table: habit-tracker
  number: 269
- question: "habit tracker entries in February 2025, how many"
  table: habit-tracker
  number: 28
- question: "when was my last habit tracker entry"
  table: habit-tracker
  date: "2025-08-06"
- question: "how many invoices are overdue"
  table: invoices
  number: 4
- question: "total hours per client"
  table: invoices
  groups: {"Bellweather Museum": 129, "Harbor Press": 305, "Lumen Health": 237.5, "Northwind Games": 141, "Okapi Studio": 143, "Tandem Legal": 22.5}
- question: "How much did I invoice Redwood Analytics in 2025?"
  table: invoices
  unanswerable: true
- question: "smallest amount I ever charged for a translation job"
  table: invoices
  number: 182
- question: "How much did I invoice Harbor Press in total?"
  table: invoices
  number: 18544.5
- question: "how many hours of editing did i bill on invoices issued after 1 March 2025"
  table: invoices
  number: 126
- question: "Which client have I billed the most money?"
  table: invoices
  names: ["Harbor Press"]
- question: "Number of invoices for each service"
  table: invoices
  groups: {"Editing": 11, "Localisation": 10, "Translation": 27}
- question: "total spent at Bauhaus or Hornbach"
  table: renovation
  number: 3076.8
- question: "renovation cost by room"
  table: renovation
  groups: {"Balcony": 775.8, "Bathroom": 6840.8, "Bedroom": 2174.92, "Hallway": 2438.85, "Kitchen": 8932.39, "Living room": 5276.29}
- question: "how much did we spend on the bathroom"
  table: renovation
  number: 6840.8
- question: "How much did Jonas pay for kitchen stuff?"
  table: renovation
  number: 1634.6
- question: "renovation spending in June 2025"
  table: renovation
  number: 2743.49
- question: "What did we get from IKEA?"
  table: renovation
  names: ["Wardrobe", "Mirror cabinet", "Blackout blinds", "Base units", "Pendant lamp"]
- question: "What was the most expensive item in the renovation?"
  table: renovation
  names: ["Base units"]
- question: "On what day did I do the ride with the most climbing?"
  table: bike-rides
  date: "2025-03-19"
- question: "How many kilometres was my longest ride?"
  table: bike-rides
  number: 109.4
- question: "What was my average heart rate on bike rides?"
  table: bike-rides
  unanswerable: true
- question: "Which route have I ridden the most times?"
  table: bike-rides
  names: ["Cospuden loop"]
- question: "total minutes on the Brompton before August 2025"
  table: bike-rides
  number: 165
- question: "How many bottles of wine do I have?"
  table: wine-cellar
  number: 70
- question: "which wine has the highest alcohol percentage"
  table: wine-cellar
  unanswerable: true
- question: "which is the oldest wine in the cellar"
  table: wine-cellar
  names: ["Pauillac"]
- question: "how many bottles of red from Italy or Spain"
  table: wine-cellar
  number: 12
- question: "total allocation to bonds"
  table: portfolio
  number: 18
- question: "Which of my investments have a negative return?"
  table: portfolio
  names: ["Clean Energy", "UK Gilts", "Global REIT"]
- question: "How many holdings returned more than 10%?"
  table: portfolio
  number: 5
- question: "lowest fee in my ISA"
  table: portfolio
  number: 0.07
- question: "What is the value of the holdings that are not in the pension?"
  table: portfolio
  number: 45600
- question: "my 4 largest holdings by value, biggest first"
  table: portfolio
  names: ["Global All Cap", "US 500 Tracker", "UK Gilts", "Money Market"]
- question: "Which guests are vegan or vegetarian?"
  table: wedding-guests
  names: ["Anna Lindqvist", "Priya Raman", "Chiara Benedetti", "Sofia Marques", "Katarzyna Nowak", "Imogen Clarke", "Mei Tanaka"]
- question: "which city has the most names on the wedding guest list"
  table: wedding-guests
  names: ["Berlin"]
- question: "Who has the most seats on the guest list?"
  table: wedding-guests
  names: ["Tobias Richter"]
- question: "How many seats does Valentina have at the wedding?"
  table: wedding-guests
  unanswerable: true
- question: "Count the wedding invitations by RSVP"
  table: wedding-guests
  groups: {"Maybe": 3, "No": 4, "Yes": 19}
- question: "wedding guests called Daniel"
  table: wedding-guests
  names: ["Daniel Hughes", "Daniel Weiss"]
- question: "average rating of my sci-fi books"
  table: books
  number: 3.6
- question: "List the nonfiction books I finished in the order I finished them"
  table: books
  names: ["Entangled Life", "Educated", "H Is for Hawk", "Stasiland"]
- question: "Which to-read books don't I own?"
  table: books
  names: ["Braiding Sweetgrass", "The Name of the Rose"]
- question: "books by Kazuo"
  table: books
  names: ["Klara and the Sun", "The Remains of the Day"]
- question: "Which author do I have the most book notes on?"
  table: books
  names: ["Ursula K. Le Guin"]
- question: "how many books do i own"
  table: books
  number: 12
- question: "Which books under 300 pages did I give 5 stars?"
  table: books
  names: ["Piranesi", "Small Things Like These", "Stasiland", "The Remains of the Day"]
- question: "How many entries are in my habit tracker?"
  table: habit-tracker
  number: 269
- question: "how many days did i meditate"
  table: habit-tracker
  number: 0
- question: "how many days before February 2025 did I neither run nor practice guitar"
  table: habit-tracker
  number: 82
- question: "count habit tracker rows where Ran today is No"
  table: habit-tracker
  number: 269
- question: "How many days did I do yoga according to the habit tracker?"
  table: habit-tracker
  unanswerable: true
- question: "number of habit tracker days after 15 June 2025"
  table: habit-tracker
  number: 52
- question: "What's the earliest Date in the habit tracker?"
  table: habit-tracker
  date: "2024-11-11"
- question: "top 3 invoices by hours"
  table: invoices
  names: ["INV-128", "INV-131", "INV-102"]
- question: "Which invoice was the biggest?"
  table: invoices
  names: ["INV-128"]
- question: "average invoice amount"
  table: invoices
  number: 1292.76
- question: "When did I last issue an invoice to Lumen?"
  table: invoices
  date: "2025-10-29"
- question: "What is the total of the invoices issued in 2024?"
  table: invoices
  number: 20318
- question: "list the invoices with status Sent or Draft"
  table: invoices
  names: ["INV-144", "INV-145", "INV-146", "INV-147", "INV-148"]
- question: "How many invoices were between $1,000 and $2,000?"
  table: invoices
  number: 22
- question: "How many of my invoices aren't marked Paid?"
  table: invoices
  number: 10
- question: "Average cost of a renovation item, not counting labour?"
  table: renovation
  number: 729.28
- question: "what did the renovation of the garage cost"
  table: renovation
  unanswerable: true
- question: "when did we buy the dishwasher"
  table: renovation
  date: "2025-06-13"
- question: "Which supplier did we buy from most often?"
  table: renovation
  names: ["Bauhaus"]
- question: "What has the renovation cost so far?"
  table: renovation
  number: 26439.05
- question: "Which renovation items cost more than 1500 euros?"
  table: renovation
  names: ["Oak parquet", "Floor laying", "New pipes", "Walk-in shower", "Base units"]
- question: "List the bedroom renovation items from cheapest to most expensive"
  table: renovation
  names: ["Draught strips", "Blackout blinds", "Wall paint", "Ceiling plaster", "Wardrobe"]
- question: "average distance on the gravel bike"
  table: bike-rides
  number: 40.58
- question: "How many rides over 40 km did I do when it was sunny?"
  table: bike-rides
  number: 8
- question: "How many km did I cycle in total?"
  table: bike-rides
  number: 1845.4
- question: "how many bike rides in July 2025"
  table: bike-rides
  number: 6
- question: "total distance for each bike"
  table: bike-rides
  groups: {"Brompton": 87.3, "Gravel": 852.1, "Road": 906}
- question: "bottles per country"
  table: wine-cellar
  groups: {"France": 12, "Germany": 21, "Italy": 11, "Portugal": 13, "Spain": 13}
- question: "Which French wines do I have?"
  table: wine-cellar
  names: ["Chablis", "Bandol", "Crozes-Hermitage", "Pauillac", "Morgon"]
- question: "What are my three priciest wines?"
  table: wine-cellar
  names: ["Pauillac", "Barolo Serralunga", "Ahr Spätburgunder"]
- question: "Show me the white wines under 12 euros a bottle"
  table: wine-cellar
  names: ["Saale Weissburgunder", "Soave", "Vinho Verde"]
- question: "Sort the Pension holdings by return, best first"
  table: portfolio
  names: ["Global All Cap", "Emerging Markets", "Corporate Credit", "UK Gilts"]
- question: "Which holding has the highest fee?"
  table: portfolio
  names: ["Warehouse Trust"]
- question: "average Return of the equity holdings"
  table: portfolio
  number: 7.8
- question: "What's my investment portfolio worth in total?"
  table: portfolio
  number: 80000
- question: "allocation by asset class"
  table: portfolio
  groups: {"Bonds": 18, "Cash": 11, "Commodities": 6, "Equity": 60, "Property": 5}
- question: "What's the average dividend yield of my ISA holdings?"
  table: portfolio
  unanswerable: true
- question: "how many seats does Tobias need"
  table: wedding-guests
  number: 5
- question: "How many seats do we need for everyone who said yes to the wedding?"
  table: wedding-guests
  number: 41
- question: "who is still a maybe for the wedding"
  table: wedding-guests
  names: ["Anna Richter", "Fiona MacLeod", "Felix Hartmann"]
- question: "List the guests from Berlin who aren't in the Work circle"
  table: wedding-guests
  names: ["Sofia Marques", "Felix Hartmann", "Mei Tanaka", "Henrik Dahl"]
- question: "Which city does Priya live in?"
  table: wedding-guests
  names: ["London"]
- question: "Who on Jonas's side has RSVP'd no?"
  table: wedding-guests
  names: ["Daniel Weiss", "Greta Neumann"]
- question: "what books am i currently reading"
  table: books
  names: ["Kairos", "Middlemarch"]
- question: "Which book did I finish most recently?"
  table: books
  names: ["Circe"]
- question: "books by status, how many each"
  table: books
  groups: {"abandoned": 2, "finished": 13, "reading": 2, "to-read": 4}
- question: "Total pages of the books I finished in 2024"
  table: books
  number: 1685
- question: "how many of my books were published by Penguin"
  table: books
  unanswerable: true
- question: "How many books did I finish in 2025?"
  table: books
  number: 7
- question: "What's the longest book I've finished?"
  table: books
  names: ["Project Hail Mary"]
