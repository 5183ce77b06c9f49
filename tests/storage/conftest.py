from tests.session.fixtures import company as company
