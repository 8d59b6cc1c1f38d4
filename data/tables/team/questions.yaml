# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: How many issues are blocked?
  table: issues
  number: 3
- question: how many tickets does Kwame have
  table: issues
  number: 7
- question: Total story points in progress?
  table: issues
  number: 36
- question: average points for high priority issues
  table: issues
  number: 5.67
- question: Which issue has the most points?
  table: issues
  names:
  - Split the monolith scheduler
- question: Who has the most issues assigned to them?
  table: issues
  names:
  - Kwame Osei
- question: number of issues by status
  table: issues
  groups:
    blocked: 3
    done: 9
    in progress: 5
    in review: 3
    todo: 8
- question: Break down the total points per assignee
  table: issues
  groups:
    Ingrid Dahlberg: 23
    Kwame Osei: 40
    Nadia Haddad: 27
    Owen Fitzgerald: 13
    Rosa Castellanos: 15
    Yuki Tanabe: 12
- question: Which tickets are unassigned?
  table: issues
  names:
  - Nightly restore drill
  - Remove legacy charts
  - Write onboarding guide
- question: How many issues have no due date?
  table: issues
  number: 3
- question: Who's working on Trim bundle size?
  table: issues
  names:
  - Yuki Tanabe
- question: When is Upgrade Postgres due?
  table: issues
  date: '2025-08-15'
- question: List the critical issues that aren't done
  table: issues
  names:
  - Checkout times out on large carts
  - Coupon stacking exploit
  - Session leak on shared devices
- question: how many issues are tagged security
  table: issues
  number: 6
- question: Which issues are labelled both bug and billing?
  table: issues
  names:
  - Coupon stacking exploit
  - Duplicate refund emails
  - Invoice PDF cuts off addresses
- question: What's due in June 2025?
  table: issues
  names:
  - Flaky upload test
  - Prorate plan changes
  - Rate limit public API
  - Trim bundle size
- question: How many tickets are either in review or blocked?
  table: issues
  number: 6
- question: How many points has Rosa got in review?
  table: issues
  number: 5
- question: Show me issues with at least 8 points that are still todo
  table: issues
  names:
  - Audit log viewer
  - Split the monolith scheduler
  - Upgrade Postgres
- question: Tanabe's issues sorted by due date, earliest first
  table: issues
  names:
  - Dark mode for settings
  - Improve contrast on buttons
  - Keyboard trap in date picker
  - Trim bundle size
- question: How many different labels do we use in the issue tracker?
  table: issues
  number: 13
- question: Which in progress ticket has the earliest deadline?
  table: issues
  names:
  - Session leak on shared devices
- question: count of done issues due before 1 April 2025
  table: issues
  number: 6
- question: How many issues are in sprint 14?
  table: issues
  unanswerable: true
- question: Total points on the issues assigned to Bartholomew
  table: issues
  unanswerable: true
- question: Who reported the most blocked issues?
  table: issues
  unanswerable: true
- question: How much did we spend on groceries?
  table: expenses
  number: 1210.72
- question: total household expenses in March 2025
  table: expenses
  number: 3010.09
- question: What have I paid Delgado altogether?
  table: expenses
  number: 1265
- question: What's the average electric bill?
  table: expenses
  number: 116.25
- question: Which payee got the single biggest household payment?
  table: expenses
  names:
  - IKEA
- question: smallest amount I've spent at Costco
  table: expenses
  number: 167.42
- question: Total household spending by category
  table: expenses
  groups:
    Dining: 337.7
    Furniture: 1608
    Groceries: 1210.72
    Health: 173.74
    Rent: 6150
    Repairs: 1331.79
    Utilities: 644.45
- question: How many expenses were paid in cash?
  table: expenses
  number: 4
- question: How many different payees are there?
  table: expenses
  number: 13
- question: Which payment method do I use most often?
  table: expenses
  names:
  - Bank transfer
- question: Top 3 expense categories by total amount
  table: expenses
  names:
  - Rent
  - Furniture
  - Repairs
- question: How much did the sofa cost?
  table: expenses
  number: 1449
- question: When did I last shop at Trader Joe's?
  table: expenses
  date: '2025-05-17'
- question: How many household expenses were over $1,000?
  table: expenses
  number: 7
- question: Sum of household expenses excluding rent
  table: expenses
  number: 5306.4
- question: how much went on dining or health
  table: expenses
  number: 511.44
- question: How many expenses have the payment method left blank?
  table: expenses
  number: 2
- question: groceries on the credit card, total
  table: expenses
  number: 646.45
- question: Number of household expenses between $50 and $100
  table: expenses
  number: 11
- question: Which payees are in the Dining category?
  table: expenses
  names:
  - Golden Wok
  - Juniper Cafe
  - Trattoria Bella
- question: How did I pay for the dental cleaning?
  table: expenses
  names:
  - Credit card
- question: What did utilities come to from 1 February 2025 to 30 April 2025?
  table: expenses
  number: 423
- question: How much did we spend on childcare?
  table: expenses
  unanswerable: true
- question: Total grocery expenses paid with PayPal
  table: expenses
  unanswerable: true
- question: How much sales tax did I pay at IKEA?
  table: expenses
  unanswerable: true
- question: How many people work in Engineering?
  table: staff
  number: 7
- question: What's the total of everyone's salaries?
  table: staff
  number: 2122000
- question: average salary in Support
  table: staff
  number: 60375
- question: Who earns the most?
  table: staff
  names:
  - Gabriel Moreau
- question: Who is the lowest paid person in the Austin office?
  table: staff
  names:
  - Hannah Pruitt
- question: headcount per department
  table: staff
  groups:
    Design: 3
    Engineering: 7
    Operations: 2
    Product: 3
    Sales: 3
    Support: 4
- question: Average salary by office
  table: staff
  groups:
    Austin: 103000
    Chicago: 98062.5
    Denver: 87500
    Toronto: 118166.67
- question: How many employees work remotely?
  table: staff
  number: 10
- question: Who in Engineering isn't remote?
  table: staff
  names:
  - Ingrid Dahlberg
  - Rosa Castellanos
  - Nadia Haddad
  - Zofia Wrona
- question: When did Amara start?
  table: staff
  date: '2019-05-20'
- question: What does Kulkarni make a year?
  table: staff
  number: 102000
- question: which office is Mei Ling in
  table: staff
  names:
  - Toronto
- question: Who's our most recent hire?
  table: staff
  names:
  - Elise Vandermeer
- question: Who joined in 2024?
  table: staff
  names:
  - Theo Lindgren
  - Zofia Wrona
  - Bruno Teixeira
  - Anton Sokolov
- question: Five highest salaries, who are they? Highest first.
  table: staff
  names:
  - Gabriel Moreau
  - Ingrid Dahlberg
  - Kwame Osei
  - Rosa Castellanos
  - Amara Nwosu
- question: How many staff earn between 80k and 110k?
  table: staff
  number: 7
- question: Whose salary is missing from the staff list?
  table: staff
  names:
  - Elise Vandermeer
- question: How many distinct job titles do we have?
  table: staff
  number: 15
- question: Which office has the most people?
  table: staff
  names:
  - Chicago
- question: How many employees are based in Denver or Toronto?
  table: staff
  number: 8
- question: List the Support staff by start date, earliest first
  table: staff
  names:
  - Hannah Pruitt
  - Theo Lindgren
  - Bruno Teixeira
  - Willa Jennings
- question: Highest salary among remote staff who started after 2020
  table: staff
  number: 118000
- question: What's the average bonus in Sales?
  table: staff
  unanswerable: true
- question: How many employees are in the Lisbon office?
  table: staff
  unanswerable: true
- question: average salary of part-time staff
  table: staff
  unanswerable: true
- question: How many films have I logged?
  table: films
  number: 23
- question: how many Nolan movies have I seen
  table: films
  number: 4
- question: What's my average rating for sci-fi?
  table: films
  number: 7.28
- question: Which film did I rate highest?
  table: films
  names:
  - Spirited Away
- question: worst rated movie
  table: films
  names:
  - Tenet
- question: What's the longest film on my list?
  table: films
  names:
  - Oppenheimer
- question: Which movie has the earliest release year?
  table: films
  names:
  - Dr. Strangelove
- question: Who directed Collateral?
  table: films
  names:
  - Michael Mann
- question: What year did Fargo come out?
  table: films
  number: 1996
- question: When did I watch Parasite?
  table: films
  date: '2025-01-25'
- question: Which films haven't I rated?
  table: films
  names:
  - Dr. Strangelove
  - Ponyo
- question: number of films in each genre
  table: films
  groups:
    Animation: 3
    Comedy: 3
    Crime: 3
    Drama: 3
    Horror: 3
    Sci-Fi: 5
    Thriller: 3
- question: Which director have I seen the most films by?
  table: films
  names:
  - Christopher Nolan
- question: My top 3 films by rating
  table: films
  names:
  - Spirited Away
  - Parasite
  - Interstellar
- question: Movies from the 1990s
  table: films
  names:
  - Heat
  - Fargo
- question: How many films did I watch in 2024?
  table: films
  number: 9
- question: Total runtime of the Miyazaki films in minutes
  table: films
  number: 312
- question: Which films under 110 minutes did I rate 8 or higher?
  table: films
  names:
  - Lady Bird
  - Fargo
  - My Neighbor Totoro
  - Get Out
  - Whiplash
- question: How many different directors are on my film list?
  table: films
  number: 11
- question: Sort the Villeneuve films by year, newest first
  table: films
  names:
  - 'Dune: Part Two'
  - Arrival
  - Sicario
- question: How many of my films are neither horror nor thriller?
  table: films
  number: 17
- question: Which genre has the best average rating?
  table: films
  names:
  - Animation
- question: Which of my films had the biggest box office?
  table: films
  unanswerable: true
- question: Average rating of the Tarantino films
  table: films
  unanswerable: true
- question: How many comedies did I watch on Netflix?
  table: films
  unanswerable: true
- question: What has the car cost me in total?
  table: car
  number: 5229.28
- question: How much have I spent on fuel?
  table: car
  number: 992.23
- question: total litres bought at Shell
  table: car
  number: 249.8
- question: Average cost of a fuel stop?
  table: car
  number: 70.87
- question: How much was the most expensive car repair?
  table: car
  number: 1234.5
- question: On what date was my cheapest fuel purchase?
  table: car
  date: '2025-05-03'
- question: total car costs by type
  table: car
  groups:
    Fuel: 992.23
    Insurance: 748.2
    Repair: 2253.25
    Service: 531.8
    Tyres: 671.4
    Wash: 32.4
- question: How many times did I fill up at Aral?
  table: car
  number: 5
- question: When was the car last serviced?
  table: car
  date: '2025-05-16'
- question: What's the highest odometer reading?
  table: car
  number: 69610
- question: How much did I spend on the car in 2024?
  table: car
  number: 1443.07
- question: Which vendor have I paid the most in total for the car?
  table: car
  names:
  - Autohaus Krüger
- question: How much has Yilmaz charged me overall?
  table: car
  number: 1161.55
- question: What did the clutch cost?
  table: car
  number: 1234.5
- question: How many car bills were above 500 €?
  table: car
  number: 4
- question: Car spending on everything except fuel and insurance
  table: car
  number: 3488.85
- question: How many entries in the car log have no cost?
  table: car
  number: 1
- question: Which vendors have I bought fuel from?
  table: car
  names:
  - Aral
  - Esso
  - Shell
- question: litres of fuel per vendor
  table: car
  groups:
    Aral: 209.7
    Esso: 118.9
    Shell: 249.8
- question: How many fill-ups of more than 42 litres since 1 January 2025?
  table: car
  number: 3
- question: What was the odometer at on 18 March 2025?
  table: car
  number: 67080
- question: How much have I spent on parking for the car?
  table: car
  unanswerable: true
- question: How many litres did I buy at Texaco?
  table: car
  unanswerable: true
- question: Total fuel cost when my wife was driving
  table: car
  unanswerable: true
- question: How many workouts did I do in April 2025?
  table: workouts
  number: 8
- question: How far have I run in total?
  table: workouts
  number: 64.5
- question: calories burned cycling, total
  table: workouts
  number: 3055
- question: What's my average heart rate on runs?
  table: workouts
  number: 157
- question: How many minutes was my longest workout?
  table: workouts
  number: 185
- question: What day did I burn the most calories?
  table: workouts
  date: '2025-05-04'
- question: shortest swim distance
  table: workouts
  number: 1.3
- question: Total workout minutes for each activity
  table: workouts
  groups:
    Cycling: 365
    Hike: 325
    Run: 385
    Strength: 238
    Swim: 120
    Yoga: 140
- question: Which kind of workout do I do most often?
  table: workouts
  names:
  - Run
- question: How many workouts were outdoors?
  table: workouts
  number: 13
- question: How many runs did I not stretch for?
  table: workouts
  number: 3
- question: How many outdoor workouts lasted longer than 60 minutes?
  table: workouts
  number: 7
- question: When did I last do yoga?
  table: workouts
  date: '2025-05-11'
- question: How many workouts are missing a heart rate?
  table: workouts
  number: 3
- question: What workout did I do on 19 April 2025?
  table: workouts
  names:
  - Hike
- question: How many different activities are in my workout log?
  table: workouts
  number: 6
- question: Average minutes for swim or yoga sessions
  table: workouts
  number: 43.33
- question: Rank my workout activities by total calories, highest first
  table: workouts
  names:
  - Run
  - Cycling
  - Hike
  - Strength
  - Swim
  - Yoga
- question: How many runs were between 5 and 8 km?
  table: workouts
  number: 5
- question: average calories for indoor workouts
  table: workouts
  number: 297.69
- question: Which activities have I done outdoors?
  table: workouts
  names:
  - Cycling
  - Hike
  - Run
  - Yoga
- question: Kilometres cycled after 1 April 2025?
  table: workouts
  number: 71.6
- question: What's the total elevation gain on my hikes?
  table: workouts
  unanswerable: true
- question: How many minutes of rowing have I done?
  table: workouts
  unanswerable: true
- question: How many runs did I do in the rain?
  table: workouts
  unanswerable: true
