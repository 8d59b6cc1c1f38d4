# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: How many projects are in progress?
  table: projects
  number: 7
- question: how many projects aren't done yet
  table: projects
  number: 15
- question: What's the combined budget of all the projects?
  table: projects
  number: 313600
- question: total budget of Priya's projects
  table: projects
  number: 58150
- question: On average, how far along are the projects Marcus owns?
  table: projects
  number: 55
- question: Which project has the biggest budget?
  table: projects
  names:
  - Office Move
- question: Who owns the most projects?
  table: projects
  names:
  - Priya Raman
- question: projects by status, how many each
  table: projects
  groups:
    In progress: 7
    Done: 5
    Blocked: 3
    Not started: 3
    On hold: 2
- question: Which projects are blocked or on hold?
  table: projects
  names:
  - Warehouse Scanner
  - Office Move
  - Data Retention Policy
  - Trade Fair Booth
  - Chatbot Pilot
- question: Who's in charge of the Partner Portal?
  table: projects
  names:
  - Helen Kowalski
- question: When is Warehouse Scanner due?
  table: projects
  date: '2025-11-14'
- question: Which projects have no deadline?
  table: projects
  names:
  - Office Move
  - Chatbot Pilot
- question: How many projects are tagged engineering?
  table: projects
  number: 6
- question: projects tagged both web and design
  table: projects
  names:
  - Website Redesign
  - Accessibility Fixes
- question: Top 3 projects by budget
  table: projects
  names:
  - Office Move
  - Mobile App Beta
  - Solar Roof
- question: Which projects are due in 2026?
  table: projects
  names:
  - Mobile App Beta
  - Onboarding Videos
  - Trade Fair Booth
  - Solar Roof
- question: How many projects kicked off before March 2025?
  table: projects
  number: 10
- question: List the projects with a budget between $10k and $25k
  table: projects
  names:
  - Website Redesign
  - Warehouse Scanner
  - Security Audit
  - Trade Fair Booth
- question: Which in-progress projects are less than 50% complete?
  table: projects
  names:
  - Mobile App Beta
  - Churn Dashboard
- question: How many different people own a project?
  table: projects
  number: 5
- question: Show Kowalski's projects in deadline order, earliest first
  table: projects
  names:
  - CRM Migration
  - Payroll Switch
  - Pricing Study
  - Partner Portal
- question: What's the earliest start date of any project?
  table: projects
  date: '2024-04-02'
- question: Help Center progress?
  table: projects
  number: 90
- question: Budget per owner for the projects that are done
  table: projects
  groups:
    Helen Kowalski: 34200
    Priya Raman: 9800
    Marcus Oyelaran: 12000
    Yuki Tanabe: 2700
- question: How many hours have been logged on the Website Redesign project?
  table: projects
  unanswerable: true
- question: How many high priority projects are blocked?
  table: projects
  unanswerable: true
- question: What's the total budget of the projects Gustavo owns?
  table: projects
  unanswerable: true
- question: How many orders have I had in total?
  table: orders
  number: 30
- question: How many orders haven't shipped?
  table: orders
  number: 7
- question: How much did the shop's orders bring in during 2025?
  table: orders
  number: 1754.25
- question: average order value
  table: orders
  number: 75.32
- question: How many ceramic mugs have I sold, in units?
  table: orders
  number: 31
- question: How much has Eva spent across her orders?
  table: orders
  number: 409.75
- question: Which customer ordered most often?
  table: orders
  names:
  - Eva Brandt
- question: Which customer has spent the most money overall?
  table: orders
  names:
  - Felix Sommer
- question: How many different customers have ordered from me?
  table: orders
  number: 9
- question: revenue by product
  table: orders
  groups:
    Ceramic Mug: 449.5
    Wool Blanket: 801
    Soy Candle: 225
    Dot Notebook: 297
    Art Print: 245
    Linen Tote: 242
- question: Number of orders per country in 2024
  table: orders
  groups:
    Sweden: 2
    UK: 2
    France: 1
    Germany: 1
    Canada: 1
- question: Which order had the highest total?
  table: orders
  names:
  - ORD-1057
- question: When was the last order placed?
  table: orders
  date: '2025-06-24'
- question: Who placed ORD-1052?
  table: orders
  names:
  - Ben Carter
- question: Which orders from Germany are still waiting to be shipped?
  table: orders
  names:
  - ORD-1053
  - ORD-1067
  - ORD-1068
- question: How many orders came from France or Sweden?
  table: orders
  number: 8
- question: orders over 100 in total - how many?
  table: orders
  number: 6
- question: How many orders came in between 1 February 2025 and 15 April 2025?
  table: orders
  number: 10
- question: What's the unit price of the Wool Blanket?
  table: orders
  number: 89
- question: Which order is missing its country?
  table: orders
  names:
  - ORD-1060
- question: Which customers have bought an art print?
  table: orders
  names:
  - Grace Liu
  - Eva Brandt
  - Anna Lindqvist
  - Chloe Martin
- question: Biggest quantity in a single order?
  table: orders
  number: 12
- question: my 2 best-selling products by quantity
  table: orders
  names:
  - Ceramic Mug
  - Dot Notebook
- question: Sum of the order totals for March 2025
  table: orders
  number: 470.95
- question: What do the unshipped orders add up to?
  table: orders
  number: 468
- question: How many orders were refunded?
  table: orders
  unanswerable: true
- question: What's the average discount on orders from the UK?
  table: orders
  unanswerable: true
- question: How many orders were paid by PayPal in 2025?
  table: orders
  unanswerable: true
- question: How much did I save in 2025?
  table: budget
  number: 6530
- question: total income 2024
  table: budget
  number: 23420
- question: What do I spend on food in an average month?
  table: budget
  number: 467.94
- question: How much rent have I paid altogether?
  table: budget
  number: 20520
- question: What was my rent in April 2025?
  table: budget
  number: 1180
- question: How much did I earn in December 2024?
  table: budget
  number: 4850
- question: In which month did I spend the most on food?
  table: budget
  names:
  - '2025-12-01'
- question: Which month had the lowest income?
  table: budget
  names:
  - '2025-05-01'
- question: What's the most I've saved in a single month?
  table: budget
  number: 1200
- question: lowest monthly food bill, how much was it
  table: budget
  number: 356.45
- question: In how many months was my income above 4000?
  table: budget
  number: 5
- question: Which months did I spend more than 500 on food?
  table: budget
  names:
  - '2024-12-01'
  - '2025-07-01'
  - '2025-08-01'
  - '2025-12-01'
- question: Food spending from January to March 2025, all together
  table: budget
  number: 1168.55
- question: Average monthly savings in 2024?
  table: budget
  number: 601.67
- question: My three best months for savings, best first
  table: budget
  names:
  - '2025-12-01'
  - '2025-03-01'
  - '2024-12-01'
- question: Which month in the budget has nothing filled in for Food?
  table: budget
  names:
  - '2025-05-01'
- question: How many months does my monthly budget cover?
  table: budget
  number: 18
- question: income per year
  table: budget
  groups:
    '2024': 23420
    '2025': 47900
- question: How many months had rent of 1180 and savings under 500?
  table: budget
  number: 4
- question: How much have I put into savings from September 2025 onwards?
  table: budget
  number: 2400
- question: How much did I spend on electricity in 2025?
  table: budget
  unanswerable: true
- question: What's the average monthly car insurance in my budget?
  table: budget
  unanswerable: true
- question: How many students do I have?
  table: grades
  number: 17
- question: average midterm mark
  table: grades
  number: 76.65
- question: What did the Thursday class average on the final?
  table: grades
  number: 74.43
- question: Who scored highest on the final?
  table: grades
  names:
  - Rosa Ortiz
- question: Who did worst on the midterm?
  table: grades
  names:
  - Leo Fontaine
- question: What did Keiko get on the final?
  table: grades
  number: 85
- question: Henrik's letter grade?
  table: grades
  names:
  - C
- question: How many students got an A?
  table: grades
  number: 4
- question: Which students ended up with a D or an F?
  table: grades
  names:
  - Dmitri Volkov
  - Finn Gallagher
  - Leo Fontaine
  - Noah Feldman
- question: Which students have no homework mark?
  table: grades
  names:
  - Finn Gallagher
  - Noah Feldman
- question: Who has the most absences?
  table: grades
  names:
  - Jonas Petrauskas
- question: Total absences in the Monday class
  table: grades
  number: 13
- question: average homework score per class
  table: grades
  groups:
    Monday: 87.25
    Thursday: 75
- question: Top five students on the midterm, best first
  table: grades
  names:
  - Gita Sharma
  - Amara Nwosu
  - Rosa Ortiz
  - Elif Demir
  - Mina Park
- question: How many students scored between 80 and 90 on the final?
  table: grades
  number: 5
- question: Who got at least 90 on both the midterm and the final?
  table: grades
  names:
  - Amara Nwosu
  - Gita Sharma
  - Rosa Ortiz
- question: Students with zero absences
  table: grades
  names:
  - Amara Nwosu
  - Elif Demir
  - Imani Brooks
  - Rosa Ortiz
- question: What was the lowest score on the final?
  table: grades
  number: 49
- question: How many students did better on the final than on the midterm?
  table: grades
  number: 11
- question: Count the Monday students by grade
  table: grades
  groups:
    A: 3
    B: 3
    C: 2
    D: 1
- question: Rank the students who got a B by their final, highest first
  table: grades
  names:
  - Mina Park
  - Imani Brooks
  - Keiko Mori
  - Pavel Novak
  - Carmen Ortiz
- question: How many students are called Ortiz?
  table: grades
  number: 2
- question: What did Amara get on the oral exam?
  table: grades
  unanswerable: true
- question: What's the average midterm in the Saturday class?
  table: grades
  unanswerable: true
- question: How many trips did I take in 2024?
  table: trips
  number: 5
- question: How much have all my trips cost me?
  table: trips
  number: 15974.55
- question: What did I spend on travel in 2023?
  table: trips
  number: 3211.5
- question: average trip cost
  table: trips
  number: 1141.04
- question: Which trip was the most expensive?
  table: trips
  names:
  - Kyoto
- question: Where did I go on my cheapest trip?
  table: trips
  names:
  - Vienna
- question: How many nights was my longest trip?
  table: trips
  number: 16
- question: How many nights was I away in 2025?
  table: trips
  number: 35
- question: How many times have I been to Lisbon?
  table: trips
  number: 3
- question: How many different destinations have I visited?
  table: trips
  number: 12
- question: How much was the Innsbruck trip?
  table: trips
  number: 1234.5
- question: When did I get back from Kyoto?
  table: trips
  date: '2024-04-18'
- question: Where was my most recent trip?
  table: trips
  names:
  - Naples
- question: Which trips cost more than 1500 €?
  table: trips
  names:
  - Crete
  - Kyoto
  - Reykjavik
- question: Which trip doesn't have a cost yet?
  table: trips
  names:
  - Edinburgh
- question: My 4 longest trips, longest first
  table: trips
  names:
  - Kyoto
  - Crete
  - Reykjavik
  - Naples
- question: total nights in Lisbon and Vienna together
  table: trips
  number: 21
- question: How many trips were at least 5 nights and under 1000 euros?
  table: trips
  number: 2
- question: Trip costs added up by year
  table: trips
  groups:
    '2023': 3211.5
    '2024': 7332.3
    '2025': 5430.75
- question: List my 2024 trips from cheapest to priciest
  table: trips
  names:
  - Kraków
  - Copenhagen
  - Lisbon
  - Innsbruck
  - Kyoto
- question: Not counting Kyoto, what's the total cost of my trips?
  table: trips
  number: 12025.8
- question: Which airline did I fly to Reykjavik with?
  table: trips
  unanswerable: true
- question: How much did my trip to Barcelona cost?
  table: trips
  unanswerable: true
- question: How many nights did I spend on business trips in 2024?
  table: trips
  unanswerable: true
- question: How many members does the rowing club have?
  table: members
  number: 18
- question: Who hasn't paid their dues?
  table: members
  names:
  - Oliver Pike
  - Tom Whitlock
  - Lucy Penrose
  - Sam Delaney
  - Zoe Hartley
  - Bethan Pryce
- question: How many members from Bristol have paid their dues?
  table: members
  number: 5
- question: average age of the club members
  table: members
  number: 41.76
- question: Who's the oldest member?
  table: members
  names:
  - Walter Ashby
- question: How old is the youngest person in the club?
  table: members
  number: 19
- question: Who joined the club most recently?
  table: members
  names:
  - Tessa Byrne
- question: When did Nadia join?
  table: members
  date: '2018-06-09'
- question: Where does Kwame live?
  table: members
  names:
  - Bristol
- question: How old is Ruth Whitlock?
  table: members
  number: 49
- question: members per city
  table: members
  groups:
    Bristol: 7
    Bath: 4
    Cardiff: 3
    Swindon: 2
    Newport: 2
- question: Which city has the most club members?
  table: members
  names:
  - Bristol
- question: How many different cities do our members come from?
  table: members
  number: 5
- question: Which members don't I have an email for?
  table: members
  names:
  - Tom Whitlock
  - Fiona Reid
  - Colin Frost
- question: Who joined the rowing club in 2024?
  table: members
  names:
  - Kwame Asante
  - Zoe Hartley
  - Maya Goldberg
- question: How many members joined before 2015?
  table: members
  number: 5
- question: Which members are in their thirties?
  table: members
  names:
  - Oliver Pike
  - George Mbeki
  - Bethan Pryce
  - Maya Goldberg
- question: How many members live outside Bristol?
  table: members
  number: 11
- question: List the Bath members from youngest to oldest
  table: members
  names:
  - Sophie Tran
  - Arjun Mehta
  - Ruth Whitlock
  - Tom Whitlock
- question: Members in Cardiff or Newport who are over 40
  table: members
  names:
  - Nadia Rahman
  - Ian Sutcliffe
- question: how many members have a blank age
  table: members
  number: 1
- question: Who are the first three people to have joined the club, in order?
  table: members
  names:
  - Walter Ashby
  - Fiona Reid
  - Ian Sutcliffe
- question: What's Oliver Pike's phone number?
  table: members
  unanswerable: true
- question: How many club members in Bath are on the committee?
  table: members
  unanswerable: true
- question: how many recipes do I have
  table: recipes
  number: 15
- question: How many of my recipes are vegetarian?
  table: recipes
  number: 8
- question: Which recipes take less than 30 minutes?
  table: recipes
  names:
  - Black Bean Tacos
  - Caprese Salad
  - Miso Aubergine
  - Pad Thai
  - Spaghetti Carbonara
- question: What's my quickest recipe?
  table: recipes
  names:
  - Caprese Salad
- question: Which dish takes longest to cook?
  table: recipes
  names:
  - Pork Carnitas
- question: What's my best-rated recipe?
  table: recipes
  names:
  - Butter Chicken
- question: Average rating of the Italian recipes
  table: recipes
  number: 4.13
- question: How long does Chana Masala take?
  table: recipes
  number: 40
- question: How many people does the lasagne serve?
  table: recipes
  number: 8
- question: What can I cook with coconut milk?
  table: recipes
  names:
  - Green Curry
  - Red Lentil Dal
- question: How many recipes use both garlic and onion?
  table: recipes
  number: 5
- question: Vegetarian recipes without tomatoes
  table: recipes
  names:
  - Black Bean Tacos
  - Leek Quiche
  - Miso Aubergine
  - Mushroom Risotto
  - Red Lentil Dal
- question: Which recipes haven't I rated?
  table: recipes
  names:
  - Leek Quiche
  - Miso Aubergine
- question: recipe count by cuisine
  table: recipes
  groups:
    Italian: 4
    Mexican: 2
    Indian: 3
    Japanese: 2
    Thai: 2
    French: 2
- question: How many cuisines do my recipes cover?
  table: recipes
  number: 6
- question: Show me the Thai or Mexican recipes
  table: recipes
  names:
  - Black Bean Tacos
  - Green Curry
  - Pad Thai
  - Pork Carnitas
- question: Sort my Indian recipes by cooking time, fastest first
  table: recipes
  names:
  - Red Lentil Dal
  - Chana Masala
  - Butter Chicken
- question: Which recipes serve 6 or more and are rated at least 4?
  table: recipes
  names:
  - Beef Lasagne
  - Pork Carnitas
  - Red Lentil Dal
- question: average minutes for non-vegetarian recipes
  table: recipes
  number: 74.29
- question: Which cuisine has the highest average rating?
  table: recipes
  names:
  - Indian
- question: What are the ingredients for Pad Thai?
  table: recipes
  names:
  - noodles
  - prawns
  - eggs
  - peanuts
  - lime
- question: What cuisine is Ratatouille?
  table: recipes
  names:
  - French
- question: Which Italian recipe takes the longest?
  table: recipes
  names:
  - Beef Lasagne
- question: How many recipes take between 32 and 65 minutes?
  table: recipes
  number: 5
- question: How many calories are in the Butter Chicken?
  table: recipes
  unanswerable: true
- question: What's the average rating of my Korean recipes?
  table: recipes
  unanswerable: true
