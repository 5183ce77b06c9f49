"""A few words from a hash, for the players to compare aloud."""

_LIST = """
acorn anchor apple apron arrow attic badger bagel bamboo banjo barley basket beacon beetle bishop
blanket bottle bridge bucket butter cabin cactus camel candle canoe canyon carpet carrot castle
cedar cello cherry chimney circus clover cobra coffee comet copper coral cotton cradle crayon
cricket crystal curtain daisy dancer denim desert dolphin domino donkey dragon drum eagle echo
elbow ember engine falcon feather fence ferry fiddle finger flag flute forest fossil fountain fox
galaxy garden garlic ginger giraffe glacier glove goblin goose granite grape guitar hammer harbour
harvest hazel helmet heron honey hotel husky iceberg igloo insect island ivory jacket jaguar jelly
jigsaw jungle kayak kettle kitten koala ladder lagoon lantern lemon leopard lettuce lily lizard
lobster locket magnet mango maple marble meadow melon mirror mitten monkey mosaic muffin mustard
napkin needle nickel noodle nutmeg oasis ocean olive onion opera orange orbit orchid ostrich otter
oven owl oyster paddle palace panda parrot peach peanut pebble pencil penguin pepper piano picnic
pigeon pillow pirate planet pocket pony potato pretzel pumpkin puzzle pyramid quartz quilt rabbit
radio rainbow raisin raven ribbon river robot rocket ruby saddle sailor salmon sandal satin scarf
shadow shovel silver sketch sleigh socket spider spinach sponge squirrel statue sugar summit sunset
swan teapot temple tennis thimble thunder tiger timber toast tomato torch tractor trumpet tulip
tunnel turtle umbrella unicorn valley vanilla velvet village violin volcano waffle wagon walnut
walrus weasel whistle willow window winter wizard wolf yacht yogurt zebra zipper almond balloon
biscuit compass diamond elephant firefly gravel hedgehog jasmine ketchup lasso meteor nectar
wombat
"""

WORDS = tuple(_LIST.split())


def words_for(hashed: bytes) -> tuple[str, ...]:
    return tuple(WORDS[byte] for byte in hashed[:5])
