# Questions on a Notion workspace export with a database. Model-labelled; no person has checked them.
format: 1
notes: "workspace-markdown.zip"
cases:
- {kind: "fact", question: "Where did I go for a walk on October 4, 2024?", fact: "forest preserve | Forest Walk", source: "Journal"}
- {kind: "fact", question: "who did i have to call on monday", fact: "Mom", source: "Weekly To-do List"}
- {kind: "fact", question: "Where did I stop to eat during my forest walk?", fact: "small clearing", source: "Journal"}
- {kind: "how-to", question: "How do I format text in Notion on my phone?", fact: "Highlight text", source: "Getting Started on Mobile"}
- {kind: "how-to", question: "how do i go back from a sub page", fact: "top left | swipe from left", source: "Example sub page"}
- {kind: "yes-no", question: "Have I got the permits for the home renovation yet?", fact: "Obtain necessary permits", source: "Project Planner"}
- {kind: "yes-no", question: "Did I meditate on March 14, 2025?", fact: "Meditated: No", source: "@March 14, 2025"}
- {kind: "list", question: "What are the steps to publish my first book?", fact: ["Research publishing options", "plot outline", "Prepare a submission"], source: "Project Planner"}
- {kind: "table", question: "What time is the full date on my habit tracker entry for June 10, 2025?", fact: "6:43 AM", source: "@June 10, 2025"}
- {kind: "table", question: "habit tracker january 20 2025, did i play guitar", fact: "Practiced guitar: No", source: "@January 20, 2025"}
- {kind: "fact", question: "budget for the home renovation?", unanswerable: true}
- {kind: "fact", question: "date of my charity event", unanswerable: true}
- {kind: "fact", question: "What did I eat for lunch during my forest walk?", unanswerable: true}
- {kind: "how-to", question: "How do I share a page in Notion on my phone?", unanswerable: true}
- {kind: "how-to", question: "how do i delete a sub page", unanswerable: true}
- {kind: "yes-no", question: "Did I call Dad on Monday?", unanswerable: true}
- {kind: "yes-no", question: "meditated on October 14, 2024?", unanswerable: true}
- {kind: "list", question: "contractors to hire for my home renovation", unanswerable: true}
- {kind: "table", question: "full date and time for October 10, 2024", unanswerable: true}
- {kind: "table", question: "habit tracker january 20 2025, did i practice piano", unanswerable: true}
