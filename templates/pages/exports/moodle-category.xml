<question type="category"><category><text>$course$/top/{{ path | join("/") }}</text></category></question>

