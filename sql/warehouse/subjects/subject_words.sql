create or replace view subject_words as
select
    kind,
    unnest(string_split(terms, ' ')) as term
from (
    values
        ('male', 'male males man men boy boys gentleman father fathers paternal husband husbands'),
        ('male', 'son sons brother brothers he his gelding geldings stallion stallions'),
        ('female', 'female females woman women girl girls lady mother mothers maternal wife wives'),
        ('female', 'daughter daughters sister sisters she her pregnant pregnancy dams'),
        ('female', 'mare mares filly fillies'),
        ('both sexes', 'sex sexes gender genders couples parents partners siblings offspring'),
        ('both sexes', 'twins'),
        ('human', 'human humans man men woman women boy boys girl girls people'),
        ('human', 'person persons participant participants volunteer volunteers subjects child'),
        ('human', 'children infant infants adolescents adults students workers'),
        ('human', 'outpatients inpatients employees respondents nurses veterans athletes smokers'),
        ('human', 'teenagers toddlers octogenarians nonagenarians centenarians'),
        ('human', 'hela hek293 hepg2 mcf a549 caco xenograft xenografts zoonotic'),
        ('patient', 'patient patients hospital'),
        ('clinical', 'clinical clinically review'),
        ('animal', 'rat rats mouse mice murine rabbit rabbits hamster hamsters rodent rodents dog'),
        ('animal', 'dogs canine puppies cat cats feline kittens horse horses equine foals mares'),
        ('animal', 'pig pigs piglet piglets porcine swine sows sheep lamb lambs ewes ovine goat'),
        ('animal', 'goats cattle cow cows calves heifers chicken chickens chick chicks broilers'),
        ('animal', 'hens birds monkey monkeys macaque macaques baboons zebrafish frog frogs'),
        ('animal', 'xenopus drosophila elegans veterinary wildlife livestock ungulates deer boar'),
        ('animal', 'boars gilts ewe rams steers bulls foal mare stallion stallions pony ponies'),
        ('animal', 'donkey donkeys camel camels llama llamas alpaca alpacas buffaloes ruminant'),
        ('animal', 'ruminants beagle beagles puppy kitten ferret ferrets mink minks foxes gerbil'),
        ('animal', 'gerbils vole voles squirrel squirrels chinchilla chinchillas bats whale'),
        ('animal', 'whales dolphin dolphins marsupial marsupials opossum opossums kangaroo koala'),
        ('animal', 'kangaroos koalas wallaby baboon marmoset marmosets chimpanzee chimpanzees'),
        ('animal', 'poultry fowl broiler hen turkeys duck ducks ducklings goose geese swans quail'),
        ('animal', 'quails pigeon pigeons parrot parrots songbirds reptile reptiles lizard'),
        ('animal', 'lizards snakes turtle turtles tortoise tortoises amphibian amphibians toad'),
        ('animal', 'toads salamander salamanders newt newts fishes trout carp tilapia catfish'),
        ('animal', 'goldfish medaka eel eels shark sharks lamprey crayfish lobster crabs snails'),
        ('animal', 'squid octopus locust locusts gelding geldings filly fillies thoroughbred'),
        ('animal', 'thoroughbreds retriever retrievers terrier terriers spaniel spaniels'),
        ('animal', 'dachshund dachshunds poodle poodles rottweiler greyhounds shorthair'),
        ('animal', 'fish c57bl balb wistar sprague'),
        ('age', 'child children childhood infant infants newborn newborns neonate neonates'),
        ('age', 'neonatal adolescent adolescents adults elderly pediatric paediatric siblings'),
        ('age', 'family mother mothers parents pregnant pregnancy octogenarians nonagenarians'),
        ('age', 'centenarians')
) as listed (kind, terms);

comment on view subject_words is
'One row per word about a study''s subjects: male, female, both sexes, human, patient, clinical,
animal or age.';
