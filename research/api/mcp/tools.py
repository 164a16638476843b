from research.access import Role
from research.api.mcp import asking, library, reading, researching
from research.api.mcp.tool import Tool

TOOLS = {
    tool.name: tool
    for tool in (
        Tool(library.search_library),
        Tool(library.list_collections),
        Tool(researching.start_research, "researches"),
        Tool(researching.follow_research),
        Tool(researching.cancel_research, "ends", Role.EDITOR),
        Tool(reading.read_report),
        Tool(asking.ask_report, "researches", Role.EDITOR),
        Tool(asking.read_answer),
    )
}
