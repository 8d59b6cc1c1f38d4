# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: "How many apartments did I view?"
  table: "apartments"
  number: 22
- question: "average rent of the 2 bedroom apartments"
  table: "apartments"
  number: 1682.5
- question: "Which apartment was the cheapest to rent?"
  table: "apartments"
  names: ["15 Quarry Pl"]
- question: "Which apartments made the shortlist?"
  table: "apartments"
  names: ["27 Canal Way", "61 Orchard Ln", "719 Alder St", "94 Cedarville St", "466 Taylor St"]
- question: "How many of the apartments had a rent between $1,500 and $2,000?"
  table: "apartments"
  number: 9
- question: "Which agent showed me the most apartments?"
  table: "apartments"
  names: ["Marcy"]
- question: "avg rent by neighborhood"
  table: "apartments"
  groups: {"Bloomfield": 1410, "Lawrenceville": 2088.75, "Squirrel Hill": 1776.25, "Greenfield": 1320, "Shadyside": 2068.33}
- question: "three biggest apartments by square footage, biggest first"
  table: "apartments"
  names: ["56 Ferry St", "61 Orchard Ln", "1530 Linden Rd"]
- question: "What's the highest deposit any apartment asked for?"
  table: "apartments"
  number: 3200
- question: "How many apartment viewings did I go to in February 2025?"
  table: "apartments"
  number: 7
- question: "Which apartments allow pets and rent for under $1,400?"
  table: "apartments"
  names: ["1188 Kiln St", "15 Quarry Pl", "38 Winterburn Ave", "152 Ella St"]
- question: "list the apartments on Linden Rd"
  table: "apartments"
  names: ["1530 Linden Rd", "245 Linden Rd", "1877 Linden Rd"]
- question: "How many apartments in Bloomfield or Greenfield did I not reject?"
  table: "apartments"
  number: 7
- question: "When was my last viewing with Colette?"
  table: "apartments"
  date: "2025-04-13"
- question: "What's the average parking fee for the Shadyside apartments?"
  table: "apartments"
  unanswerable: true
- question: "How many apartments did I view in Brookline?"
  table: "apartments"
  unanswerable: true
- question: "How much did all the vet visits cost in total?"
  table: "vet"
  number: 5930.7
- question: "total cost of Bruno's vet visits in 2025"
  table: "vet"
  number: 724.2
- question: "How many times has Mimi been to the vet?"
  table: "vet"
  number: 6
- question: "What does a vaccination at the vet cost on average?"
  table: "vet"
  number: 62.1
- question: "When was Pixel last at the vet?"
  table: "vet"
  date: "2025-11-23"
- question: "Vet cost per pet"
  table: "vet"
  groups: {"Bruno": 3099.4, "Mimi": 993.1, "Pixel": 1611.9, "Clover": 226.3}
- question: "Which clinic have we been to most often?"
  table: "vet"
  names: ["Parkside"]
- question: "How much was reimbursed for vet visits in 2024?"
  table: "vet"
  number: 2064
- question: "number of vet bills over 200 €"
  table: "vet"
  number: 6
- question: "What's the most Bruno has ever weighed?"
  table: "vet"
  number: 29.1
- question: "Which pets have had surgery?"
  table: "vet"
  names: ["Bruno", "Pixel"]
- question: "What was the reason for Mimi's most expensive vet visit?"
  table: "vet"
  names: ["Dental"]
- question: "What did the vet cost altogether between 1 March 2025 and 30 June 2025?"
  table: "vet"
  number: 1570.2
- question: "How many vet visits were somewhere other than Parkside?"
  table: "vet"
  number: 13
- question: "How much have Luna's vet visits cost?"
  table: "vet"
  unanswerable: true
- question: "How many kilos of honey did I harvest in 2024?"
  table: "honey"
  number: 98.8
- question: "Which hive has given the most honey overall?"
  table: "honey"
  names: ["Juniper"]
- question: "Which hive had the biggest single harvest in kg?"
  table: "honey"
  names: ["Hazel"]
- question: "total jars by honey variety"
  table: "honey"
  groups: {"Rapeseed": 184, "Linden": 196, "Wildflower": 104, "Acacia": 73, "Heather": 19}
- question: "average moisture of the linden honey"
  table: "honey"
  number: 17.17
- question: "How many harvests had moisture above 18?"
  table: "honey"
  number: 10
- question: "When did I first harvest from Tansy?"
  table: "honey"
  date: "2024-07-14"
- question: "How many frames did I pull from Juniper and Hazel combined?"
  table: "honey"
  number: 92
- question: "lowest moisture reading in any honey harvest"
  table: "honey"
  number: 16.4
- question: "number of honey harvests at each site"
  table: "honey"
  groups: {"Orchard": 12, "Rooftop": 5, "Meadow": 9}
- question: "Which hives have produced heather honey?"
  table: "honey"
  names: ["Tansy", "Sorrel"]
- question: "How many jars of honey did I fill in July 2025?"
  table: "honey"
  number: 109
- question: "Rank the hives by total honey in kg, most to least"
  table: "honey"
  names: ["Juniper", "Hazel", "Rowan", "Sorrel", "Tansy"]
- question: "Average kg of honey per harvest, leaving out the Rooftop site?"
  table: "honey"
  number: 11.75
- question: "How many jars of chestnut honey did I get in 2025?"
  table: "honey"
  unanswerable: true
- question: "Which device has the worst battery health?"
  table: "batteries"
  names: ["ThinkPad T480"]
- question: "average battery health of our phones"
  table: "batteries"
  number: 81.25
- question: "Which devices are below 75% battery health?"
  table: "batteries"
  names: ["ThinkPad T480", "iPhone SE", "Galaxy Tab S6", "Kindle Paperwhite"]
- question: "How many devices does Jonas own?"
  table: "batteries"
  number: 4
- question: "Who has the most devices?"
  table: "batteries"
  names: ["Nora"]
- question: "Sort the laptops by battery health, best to worst"
  table: "batteries"
  names: ["Framework 13", "MacBook Air", "Acer Chromebook", "ThinkPad T480"]
- question: "What's the highest number of charge cycles on any device?"
  table: "batteries"
  number: 1142
- question: "How many Galaxy devices do we have?"
  table: "batteries"
  number: 3
- question: "Which devices were bought before 2021?"
  table: "batteries"
  names: ["ThinkPad T480", "iPhone SE", "Galaxy Tab S6", "Kindle Paperwhite", "Switch Lite"]
- question: "mean battery health per owner"
  table: "batteries"
  groups: {"Nora": 85.4, "Jonas": 82.5, "Lotte": 77.67, "Emil": 80}
- question: "What's the battery health of the Steam Deck?"
  table: "batteries"
  number: 90
- question: "Which of Nora's devices was bought most recently?"
  table: "batteries"
  names: ["Framework 13"]
- question: "How many phones or tablets have more than 500 cycles?"
  table: "batteries"
  number: 4
- question: "Which laptop has the longest warranty?"
  table: "batteries"
  unanswerable: true
- question: "How many minutes of oral history interviews have I recorded in all?"
  table: "interviews"
  number: 1287
- question: "Whose interview was the longest?"
  table: "interviews"
  names: ["Walter O'Keefe"]
- question: "Whose interviews haven't been transcribed yet?"
  table: "interviews"
  names: ["Henry Kowalczyk", "Peter Brandt", "Dolores O'Keefe", "Samuel Adeyemi", "Karin Lindqvist", "Peter van der Meer", "Frank Delgado", "Hannelore Voss"]
- question: "How many Kowalczyks have I interviewed?"
  table: "interviews"
  number: 3
- question: "Who's the youngest person I interviewed?"
  table: "interviews"
  names: ["Teresa Kowalczyk"]
- question: "average interview length on the maternal side"
  table: "interviews"
  number: 79.57
- question: "When did I record Hannelore?"
  table: "interviews"
  date: "2025-10-12"
- question: "interviews per town"
  table: "interviews"
  groups: {"Kiel": 4, "Toledo": 3, "Metz": 1, "Bremen": 3, "Erie": 3, "Leeds": 2, "Utrecht": 1}
- question: "Which interviewees were born between 1940 and 1950?"
  table: "interviews"
  names: ["Rosa Kowalczyk", "Henry Kowalczyk", "Samuel Adeyemi", "Peter van der Meer", "Elke Sommer"]
- question: "How many interviews recorded in 2024 are transcribed?"
  table: "interviews"
  number: 6
- question: "The 3 shortest interviews, shortest first"
  table: "interviews"
  names: ["Frank Delgado", "Henry Kowalczyk", "Teresa Kowalczyk"]
- question: "Who did I interview in Erie or Leeds?"
  table: "interviews"
  names: ["Walter O'Keefe", "Dolores O'Keefe", "Samuel Adeyemi", "Teresa Kowalczyk", "Grace Adeyemi"]
- question: "How many of my interviews ran longer than an hour?"
  table: "interviews"
  number: 11
- question: "Break down the oral history interviewees by occupation"
  table: "interviews"
  unanswerable: true
- question: "how many houseplants do I have"
  table: "plants"
  number: 18
- question: "What's my tallest plant?"
  table: "plants"
  names: ["Fiddle Leaf Fig"]
- question: "Which plants are in the kitchen?"
  table: "plants"
  names: ["Aloe Vera", "Christmas Cactus", "Jade Plant", "Spider Plant"]
- question: "Which living room plants aren't toxic?"
  table: "plants"
  names: ["Hoya", "Parlor Palm"]
- question: "Average height of the low light plants"
  table: "plants"
  number: 74.4
- question: "Count my houseplants by room"
  table: "plants"
  groups: {"Kitchen": 4, "Bathroom": 3, "Living room": 5, "Office": 3, "Bedroom": 3}
- question: "Which plant have I had the longest?"
  table: "plants"
  names: ["Jade Plant"]
- question: "How many plants did I get in 2024?"
  table: "plants"
  number: 3
- question: "plants with watering_days of 14 or more"
  table: "plants"
  names: ["Aloe Vera", "Hoya", "Jade Plant", "Snake Plant", "ZZ Plant"]
- question: "How many of my plants came from a gift or a cutting?"
  table: "plants"
  number: 8
- question: "List the bedroom plants from shortest to tallest"
  table: "plants"
  names: ["Moth Orchid", "Peace Lily", "Snake Plant"]
- question: "Which room has the most toxic plants?"
  table: "plants"
  names: ["Living room"]
- question: "How many plants are between 40 and 100 cm tall?"
  table: "plants"
  number: 8
- question: "How much did I pay in total for the plants from the nursery?"
  table: "plants"
  unanswerable: true
- question: "How many days are logged in my habit tracker?"
  table: "habits"
  number: 269
- question: "What's the earliest Date in the Habit Tracker?"
  table: "habits"
  date: "2024-11-11"
- question: "most recent day in the habit tracker"
  table: "habits"
  date: "2025-08-06"
- question: "How many habit tracker entries are there for February 2025?"
  table: "habits"
  number: 28
- question: "habit tracker: number of entries in 2024"
  table: "habits"
  number: 51
- question: "On how many days did I meditate?"
  table: "habits"
  number: 0
- question: "How many days in March 2025 did I not practice guitar?"
  table: "habits"
  number: 31
- question: "How many habit tracker entries are dated after July 15, 2025?"
  table: "habits"
  number: 22
- question: "How many habit tracker days from April 10, 2025 through May 20, 2025?"
  table: "habits"
  number: 41
- question: "How many habit tracker rows have a Full date on December 4, 2024?"
  table: "habits"
  number: 24
- question: "How many habit tracker days have Ran today set to No?"
  table: "habits"
  number: 269
- question: "According to the habit tracker, on how many days in January 2025 did I floss?"
  table: "habits"
  unanswerable: true
