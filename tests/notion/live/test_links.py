from tests.notion.live.stand_in_workspace import relation


def test_mentions_and_relations_are_links_and_a_database_is_not_broken(brain, notion):
    van = notion.page("Van", "Blue.")
    jobs = notion.database("Jobs", van)
    notion.page("Wash", "Soon.", jobs, properties={"Car": relation(van)}, in_search=False)
    notion.page("Home", f'<mention-page url="{van.url}">Van</mention-page> [Jobs]({jobs.url})')
    brain.index(notion=True, keyword_only=True)
    assert [note.title for note in brain.links("Van").backlinks] == ["Home", "Wash"]
    assert brain.links("Home").broken == []
