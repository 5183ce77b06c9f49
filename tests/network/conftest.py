from tests.session.fixtures import company as company
from tests.session.fixtures import real_company as real_company
