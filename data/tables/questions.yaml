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
