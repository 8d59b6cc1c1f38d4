# Model-labelled questions about tables. The answers were computed from the files by a separate script.
- question: "How many tasks are blocked?"
  table: tasks
  number: 4
- question: "how many tasks does priya have"
  table: tasks
  number: 8
- question: "number of high priority tasks that aren't done"
  table: tasks
  number: 6
- question: "How many different projects are on the task list?"
  table: tasks
  number: 4
- question: "Add up the estimated hours for the Tasting Room project, please."
  table: tasks
  number: 114.5
- question: "how many hours of work are assigned to Dmitri"
  table: tasks
  number: 41
- question: "avg estimate for rebrand tasks"
  table: tasks
  number: 8.17
- question: "Which task do we expect to take the longest?"
  table: tasks
  names: ["Build oak counter"]
- question: "Who's got the most tasks on their plate, counting every status?"
  table: tasks
  names: ["Priya"]
- question: "tasks by status, just the counts"
  table: tasks
  groups: {"Done": 10, "In Progress": 6, "Blocked": 4, "Not Started": 10}
- question: "Can you break down the estimated hours per project?"
  table: tasks
  groups: {"Tasting Room": 114.5, "Website": 72.5, "Rebrand": 49, "Food Safety": 33.5}
- question: "List Felix's tasks in order of due date, earliest first"
  table: tasks
  names: ["Draw floor plan", "Order van decals", "Build oak counter", "Hang outdoor sign"]
- question: "3 biggest tasks by estimate"
  table: tasks
  names: ["Build oak counter", "Rewire back wall", "Migrate customer accounts"]
- question: "What's due in March 2026 on the task list?"
  table: tasks
  names: ["Rewire back wall", "Install water filter", "Migrate customer accounts", "Order van decals", "Clean roaster flue", "Train weekend crew"]
- question: "When is Build oak counter due?"
  table: tasks
  date: "2026-04-10"
- question: "who is working on the checkout bug"
  table: tasks
  names: ["Priya"]
- question: "Which tasks have nobody assigned?"
  table: tasks
  names: ["Paint ceiling", "Rewrite about page", "Print staff aprons"]
- question: "tasks with no due date"
  table: tasks
  names: ["Rewrite about page", "Print staff aprons"]
- question: "How many tasks are either in progress or blocked?"
  table: tasks
  number: 10
- question: "show tasks estimated at between 10 and 15 hours inclusive"
  table: tasks
  names: ["Draw floor plan", "Paint ceiling", "Plan opening party", "Design bag labels", "Train weekend crew"]
- question: "How many tasks have a deadline in Q2 2026?"
  table: tasks
  number: 9
- question: "which tasks mention labels"
  table: tasks
  names: ["Design bag labels", "Proof bag labels"]
- question: "What's the earliest due date among the tasks we haven't started?"
  table: tasks
  date: "2026-03-06"
- question: "How many tasks are assigned to Gabriel?"
  table: tasks
  unanswerable: true
- question: "total hours actually logged on the Website tasks"
  table: tasks
  unanswerable: true
- question: "Which high priority tasks were created in January 2026?"
  table: tasks
  unanswerable: true
- question: "What's the total value of the deals we've won?"
  table: pipeline
  number: 52105
- question: "how many deals did we lose"
  table: pipeline
  number: 5
- question: "average deal size"
  table: pipeline
  number: 6950.21
- question: "Which company is our biggest deal in negotiation?"
  table: pipeline
  names: ["Harbor Lights Hotel"]
- question: "What is the smallest Deal Value in the pipeline?"
  table: pipeline
  number: 600
- question: "who owns the most deals"
  table: pipeline
  names: ["Marcus"]
- question: "Which owner has won the most money in deals?"
  table: pipeline
  names: ["Nora"]
- question: "deal value by stage"
  table: pipeline
  groups: {"Won": 52105, "Lost": 44500, "Negotiation": 30000, "Proposal": 32950, "Lead": 7250}
- question: "I'd like to see how many deals we have in each city."
  table: pipeline
  groups: {"Portland": 9, "Salem": 4, "Bend": 4, "Astoria": 3, "Eugene": 4, "Corvallis": 2}
- question: "top 5 deals by value"
  table: pipeline
  names: ["Northgate College", "Harbor Lights Hotel", "Cascade Grand Hotel", "Quarry Hill Grocer, Inc.", "Pine Knot Lodge"]
- question: "Sort the proposal stage deals from largest to smallest."
  table: pipeline
  names: ["Pine Knot Lodge", "Zephyr Software", "Larkspur Catering", "Juniper Cafe"]
- question: "Which deals came from a trade show?"
  table: pipeline
  names: ["Cascade Grand Hotel", "Fern & Field Market", "Pine Knot Lodge", "Union Depot Hotel"]
- question: "How much is the Harbor Lights deal worth?"
  table: pipeline
  number: 22000
- question: "what stage is juniper cafe at"
  table: pipeline
  names: ["Proposal"]
- question: "close date for Pine Knot Lodge?"
  table: pipeline
  date: "2026-05-14"
- question: "How many deals are missing a source?"
  table: pipeline
  number: 2
- question: "Sum of won deals that closed in Q1 2026"
  table: pipeline
  number: 23500
- question: "how many deals are worth more than $10k"
  table: pipeline
  number: 5
- question: "Which of Tess's deals are in Bend or Eugene?"
  table: pipeline
  names: ["Ironwood Brewing", "Osprey Outfitters", "Riverbend Cafe"]
- question: "How many deals are neither won nor lost?"
  table: pipeline
  number: 12
- question: "total deal value for companies with Bakery in the name"
  table: pipeline
  number: 9950
- question: "In how many different cities have we won deals?"
  table: pipeline
  number: 4
- question: "deals with a close date before November 1, 2025"
  table: pipeline
  names: ["Alder Street Cafe", "Bluebird Bakery", "Dockside Diner", "Yarrow Farm Stand"]
- question: "What's the average profit margin on won deals?"
  table: pipeline
  unanswerable: true
- question: "total value of the deals that came from LinkedIn"
  table: pipeline
  unanswerable: true
- question: "What's the phone number for Larkspur Catering?"
  table: pipeline
  unanswerable: true
- question: "How many bottles of wine do we have altogether?"
  table: wine
  number: 105
- question: "bottles of red in the cellar, total"
  table: wine
  number: 37
- question: "How many countries do our wines come from?"
  table: wine
  number: 6
- question: "What's the priciest wine we own?"
  table: wine
  names: ["Château Montclair"]
- question: "cheapest white wine"
  table: wine
  names: ["Vinho Verde Brisa"]
- question: "What is the average price of the Italian wines? Just the plain average of the listed prices."
  table: wine
  number: 59.3
- question: "Which wine has the oldest vintage?"
  table: wine
  names: ["Château Montclair"]
- question: "which wine did I buy most recently"
  table: wine
  names: ["Spätburgunder Kalkstein"]
- question: "Bottles per country"
  table: wine
  groups: {"France": 31, "Italy": 20, "Spain": 22, "Germany": 15, "Portugal": 11, "Austria": 6}
- question: "Which type of wine do we have the most bottles of?"
  table: wine
  names: ["White"]
- question: "give me the three most expensive reds, dearest first"
  table: wine
  names: ["Château Montclair", "Brunello Vecchio", "Barolo Cannubi"]
- question: "Rank the sparkling wines by price, low to high"
  table: wine
  names: ["Cava Torre Blanca", "Crémant de Loire", "Franciacorta Satèn"]
- question: "We've got people coming round, which wines cost under 12 euros?"
  table: wine
  names: ["Soave Monte Fiore", "Cava Torre Blanca", "Vinho Verde Brisa", "Zweigelt Seeblick"]
- question: "what did the Château Montclair cost"
  table: wine
  number: 1234.5
- question: "When did we buy the Barolo?"
  table: wine
  date: "2024-10-16"
- question: "wines without a rack"
  table: wine
  names: ["Cava Torre Blanca", "Vinho Verde Brisa"]
- question: "How many bottles of Riesling are there?"
  table: wine
  number: 12
- question: "Which wines were purchased in November 2025?"
  table: wine
  names: ["Château Belrive", "Cava Torre Blanca"]
- question: "list the red wines that are not from France or Italy"
  table: wine
  names: ["Rioja Viña Clara", "Priorat Llicorella", "Spätburgunder Kalkstein", "Douro Quinta Velha"]
- question: "Which wines have a vintage from 2015 to 2018?"
  table: wine
  names: ["Château Belrive", "Barolo Cannubi", "Rioja Viña Clara", "Riesling Alte Reben"]
- question: "highest price among the wines from Spain"
  table: wine
  number: 19.95
- question: "how many bottles do we have of wines bought in 2024"
  table: wine
  number: 16
- question: "Which wine has the highest alcohol content?"
  table: wine
  unanswerable: true
- question: "average price of our wines from Chile"
  table: wine
  unanswerable: true
- question: "How many bottles of organic red wine do we have?"
  table: wine
  unanswerable: true
- question: "How many items are on the stock list?"
  table: stock
  number: 27
- question: "what's out of stock"
  table: stock
  names: ["Sumatra Gayo sack", "Gift tin", "Wool beanie"]
- question: "How many paper cups do we have left?"
  table: stock
  number: 3200
- question: "Total units on hand in the Merch category"
  table: stock
  number: 308
- question: "how many different suppliers do we use"
  table: stock
  number: 7
- question: "What's the average unit cost of green beans?"
  table: stock
  number: 555
- question: "most expensive brew gear item"
  table: stock
  names: ["Electric grinder"]
- question: "Which stock item do we have the most of?"
  table: stock
  names: ["Paper cup"]
- question: "lowest unit cost in packaging - what's the figure?"
  table: stock
  number: 0.05
- question: "Which supplier do we get the most different stock items from?"
  table: stock
  names: ["Brewcraft"]
- question: "count of stock items per category"
  table: stock
  groups: {"Green Beans": 6, "Packaging": 7, "Brew Gear": 6, "Merch": 5, "Cleaning": 3}
- question: "What's the highest unit cost in each stock category?"
  table: stock
  groups: {"Green Beans": 740, "Packaging": 3.1, "Brew Gear": 139, "Merch": 11.4, "Cleaning": 15.5}
- question: "Top 4 items by Unit Cost"
  table: stock
  names: ["Kenya Nyeri sack", "Ethiopia Guji sack", "Decaf Peru sack", "Sumatra Gayo sack"]
- question: "What do we buy from PackRight?"
  table: stock
  names: ["Kraft bag small", "Kraft bag large", "Shipping box", "Tape roll", "Gift tin"]
- question: "who supplies the gooseneck kettle"
  table: stock
  names: ["Brewcraft"]
- question: "SKU for the French press"
  table: stock
  names: ["BG-305"]
- question: "Which stock items have a blank Last Counted?"
  table: stock
  names: ["Tape roll", "Enamel pin", "Microfibre cloth"]
- question: "Which items are below their reorder level?"
  table: stock
  names: ["Kenya Nyeri sack", "Sumatra Gayo sack", "Kraft bag large", "Cup lid", "Gift tin", "French press", "Wool beanie"]
- question: "How many stock items were last counted before 2026?"
  table: stock
  number: 8
- question: "how many grinders are in stock, all kinds together"
  table: stock
  number: 18
- question: "Brewcraft items with fewer than 10 on hand"
  table: stock
  names: ["Electric grinder", "Gooseneck kettle", "French press", "Backflush powder"]
- question: "Leaving out packaging, which items have at least 50 on hand?"
  table: stock
  names: ["Speckled mug", "Canvas tote", "Enamel pin"]
- question: "When was the descaler last counted?"
  table: stock
  date: "2026-01-05"
- question: "Which stock items expire before June 2026?"
  table: stock
  unanswerable: true
- question: "how many speckled mugs did we sell in January 2026"
  table: stock
  unanswerable: true
- question: "How much do we spend on subscriptions a month?"
  table: subscriptions
  number: 334.07
- question: "how many subscriptions do we have"
  table: subscriptions
  number: 16
- question: "What's our most expensive subscription?"
  table: subscriptions
  names: ["Climbing gym"]
- question: "cheapest streaming service"
  table: subscriptions
  names: ["Criterion Channel"]
- question: "What does Owen pay per month for his subscriptions in total?"
  table: subscriptions
  number: 144.14
- question: "average monthly cost of the software subscriptions"
  table: subscriptions
  number: 23.09
- question: "Monthly subscription spend by category"
  table: subscriptions
  groups: {"Streaming": 42.97, "Music": 29.48, "Software": 115.46, "News": 40.5, "Fitness": 95.67, "Learning": 9.99}
- question: "who pays for the largest number of subscriptions"
  table: subscriptions
  names: ["Nora"]
- question: "Which subscription category costs us the most each month?"
  table: subscriptions
  names: ["Software"]
- question: "I want to cut back. What are the three subscriptions that cost the most?"
  table: subscriptions
  names: ["Climbing gym", "QuickBooks", "The Economist"]
- question: "Put the subscriptions Owen pays for in order of renewal date, soonest first."
  table: subscriptions
  names: ["Disney Plus", "Idagio", "Climbing gym", "Criterion Channel", "Strava", "The Oregonian"]
- question: "which subscriptions don't auto-renew"
  table: subscriptions
  names: ["Criterion Channel", "Idagio", "Adobe Lightroom", "The Economist", "Duolingo", "Chess club online"]
- question: "When does Spotify renew?"
  table: subscriptions
  date: "2026-03-21"
- question: "how much is netflix"
  table: subscriptions
  number: 17.99
- question: "Who pays for Dropbox?"
  table: subscriptions
  names: ["Business"]
- question: "Any subscriptions where the renewal date isn't filled in? Which ones?"
  table: subscriptions
  names: ["Duolingo", "Chess club online"]
- question: "subscriptions renewing between April 1 and June 15, 2026"
  table: subscriptions
  names: ["Disney Plus", "Adobe Illustrator", "Adobe Lightroom"]
- question: "What do the Adobe subscriptions come to per month?"
  table: subscriptions
  number: 35.48
- question: "Streaming plus music: total monthly cost?"
  table: subscriptions
  number: 72.45
- question: "how many subscriptions cost between $10 and $20 a month"
  table: subscriptions
  number: 7
- question: "Total monthly cost of subscriptions not paid by Business"
  table: subscriptions
  number: 234.09
- question: "How many subscriptions renew in 2027?"
  table: subscriptions
  number: 2
- question: "How much do we pay for Hulu each month?"
  table: subscriptions
  unanswerable: true
- question: "which subscriptions have a cancellation fee over $20"
  table: subscriptions
  unanswerable: true
- question: "How far did I cycle in 2025?"
  table: rides
  number: 697.5
- question: "how many bike rides have I logged"
  table: rides
  number: 20
- question: "Which ride was the longest by distance?"
  table: rides
  names: ["Valley century"]
- question: "What's the most I've climbed on a single ride, in metres?"
  table: rides
  number: 1320
- question: "average distance on the gravel bike"
  table: rides
  number: 46.1
- question: "How many minutes have I spent riding with Ivy?"
  table: rides
  number: 178
- question: "When was my last bike ride?"
  table: rides
  date: "2026-02-22"
- question: "who do i ride with most often"
  table: rides
  names: ["Owen"]
- question: "km per bike"
  table: rides
  groups: {"Hybrid": 104.5, "Road": 469, "Gravel": 230.5}
- question: "For each bike, what's the average ride duration in minutes?"
  table: rides
  groups: {"Hybrid": 67.6, "Road": 137.2, "Gravel": 164}
- question: "My five hilliest rides, most climb first"
  table: rides
  names: ["Larch Mountain", "Crown Zellerbach Trail", "Valley century", "Skyline loop", "Crown Point"]
- question: "Sort the rides with Camille by distance, shortest first."
  table: rides
  names: ["Hagg Lake loop", "Crown Zellerbach Trail", "Larch Mountain", "Valley century"]
- question: "Which routes did I ride in July 2025?"
  table: rides
  names: ["Hagg Lake loop", "Banks-Vernonia Trail", "Laurelhurst park laps"]
- question: "How many minutes did the Larch Mountain ride take?"
  table: rides
  number: 255
- question: "which bike did I take to Powell Butte"
  table: rides
  names: ["Gravel"]
- question: "Which rides have no climb recorded?"
  table: rides
  names: ["Lacamas Lake", "Oaks Bottom"]
- question: "how many rides over 50 km"
  table: rides
  number: 6
- question: "Road bike rides shorter than 30 km?"
  table: rides
  names: ["Rocky Butte", "Council Crest", "Tabor repeats"]
- question: "total climb on rides in the second quarter of 2025"
  table: rides
  number: 2435
- question: "How many of my rides weren't solo?"
  table: rides
  number: 15
- question: "Total distance of the routes with 'loop' in the name"
  table: rides
  number: 123
- question: "how many rides did I do after October 15, 2025"
  table: rides
  number: 7
- question: "What was my average heart rate on road bike rides?"
  table: rides
  unanswerable: true
- question: "how many km did I ride in the rain in 2025"
  table: rides
  unanswerable: true
- question: "total distance ridden on the tandem"
  table: rides
  unanswerable: true
- question: "What's the average open rate across our newsletter campaigns?"
  table: campaigns
  number: 48.28
- question: "Which newsletter had the best open rate?"
  table: campaigns
  names: ["Price List Update"]
- question: "lowest open rate for a retail campaign, as a percentage"
  table: campaigns
  number: 29.4
- question: "How much revenue did the newsletters bring in during 2025?"
  table: campaigns
  number: 28520
- question: "how many campaigns went to members"
  table: campaigns
  number: 4
- question: "Which campaign made the most people unsubscribe?"
  table: campaigns
  names: ["Black Friday Sale"]
- question: "total unsubscribes"
  table: campaigns
  number: 109
- question: "Average Open Rate by Audience"
  table: campaigns
  groups: {"Retail": 36.46, "Wholesale": 64.5, "Members": 59.75}
- question: "How many newsletters did each audience get?"
  table: campaigns
  groups: {"Retail": 8, "Wholesale": 3, "Members": 4}
- question: "top three campaigns by revenue"
  table: campaigns
  names: ["Black Friday Sale", "Holiday Gift Guide", "Summer Sale"]
- question: "List the wholesale campaigns, newest first."
  table: campaigns
  names: ["New Delivery Routes", "Price List Update", "Barista Training Days"]
- question: "which campaigns had an open rate above 60%"
  table: campaigns
  names: ["Origin Trip Diary", "Price List Update", "Harvest Preview", "New Delivery Routes"]
- question: "How many people was the Holiday Gift Guide sent to?"
  table: campaigns
  number: 2345
- question: "when did the Cold Brew Launch email go out"
  table: campaigns
  date: "2025-06-17"
- question: "Remind me, what was the open rate on Black Friday Sale?"
  table: campaigns
  number: 29.4
- question: "campaigns where revenue is empty"
  table: campaigns
  names: ["Price List Update", "New Delivery Routes"]
- question: "How many campaigns were sent in Q4 2025?"
  table: campaigns
  number: 4
- question: "Combined revenue of the campaigns with Launch in the title?"
  table: campaigns
  number: 6300
- question: "Which retail campaigns earned over $3,000 and had fewer than 15 unsubscribes?"
  table: campaigns
  names: ["Cold Brew Launch", "Summer Sale", "Holiday Gift Guide"]
- question: "which newsletters had zero unsubscribes"
  table: campaigns
  names: ["Barista Training Days", "Year-End Thanks"]
- question: "How many distinct audiences do we send campaigns to?"
  table: campaigns
  number: 3
- question: "Which newsletter audience has generated the least revenue overall?"
  table: campaigns
  names: ["Wholesale"]
- question: "What was the click rate on the Summer Sale campaign?"
  table: campaigns
  unanswerable: true
- question: "average bounce rate of wholesale newsletters"
  table: campaigns
  unanswerable: true
- question: "How many job applications has Owen got in total?"
  table: jobs
  number: 16
- question: "how many applications were rejected"
  table: jobs
  number: 5
- question: "Which companies made Owen a job offer?"
  table: jobs
  names: ["Foxglove Labs", "Kindling Schools"]
- question: "Which job application has the highest salary?"
  table: jobs
  names: ["Parallax Robotics"]
- question: "average salary of the remote jobs"
  table: jobs
  number: 105571.43
- question: "What's the lowest salary among the job applications in Portland?"
  table: jobs
  number: 69000
- question: "How many interviews has Owen had across all his applications?"
  table: jobs
  number: 22
- question: "job applications per status"
  table: jobs
  groups: {"rejected": 5, "withdrawn": 2, "offer": 2, "interviewing": 3, "applied": 4}
- question: "Which location comes up most in the job applications?"
  table: jobs
  names: ["Portland"]
- question: "how many different roles has Owen applied for"
  table: jobs
  number: 12
- question: "The 3 most recent job applications, latest first"
  table: jobs
  names: ["Parallax Robotics", "Orchard Insurance", "Nimbus Retail"]
- question: "Order the applications with status interviewing by salary, highest first"
  table: jobs
  names: ["Mosaic Health", "Jetty Labs", "Hearthstone Bank"]
- question: "Which jobs ask for Python?"
  table: jobs
  names: ["Copperline Energy", "Foxglove Labs", "Hearthstone Bank", "Jetty Labs", "Mosaic Health", "Parallax Robotics"]
- question: "how many job applications list both SQL and Excel as skills"
  table: jobs
  number: 3
- question: "When did Owen apply to Foxglove Labs?"
  table: jobs
  date: "2025-11-03"
- question: "what's the role at Jetty Labs"
  table: jobs
  names: ["Analytics Engineer"]
- question: "What skills does the Hearthstone Bank job want?"
  table: jobs
  names: ["Statistics", "Python"]
- question: "applications with no salary listed"
  table: jobs
  names: ["Inkwell Media", "Orchard Insurance"]
- question: "How many jobs did Owen apply for in January 2026?"
  table: jobs
  number: 4
- question: "Which jobs are not remote and pay more than 90k?"
  table: jobs
  names: ["Copperline Energy", "Elmhurst Health", "Hearthstone Bank"]
- question: "how many applications have Engineer in the role"
  table: jobs
  number: 3
- question: "Job applications in Seattle or Denver with at least 2 interviews"
  table: jobs
  names: ["Brightwave", "Foxglove Labs", "Jetty Labs"]
- question: "Total interviews for the job applications sent in 2025?"
  table: jobs
  number: 14
- question: "Which job offer has the biggest signing bonus?"
  table: jobs
  unanswerable: true
- question: "how many remote job applications offer visa sponsorship"
  table: jobs
  unanswerable: true
